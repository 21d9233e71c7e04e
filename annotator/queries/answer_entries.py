"""Finds each answered question's entry in the guidelines, which are free text that leads go on editing."""

from collections import defaultdict
from difflib import SequenceMatcher

from django.db.models import F
from django.db.models.functions import Substr

from annotator.models import Project, Question
from annotator.queries.guidelines import current_guidelines
from annotator.text import guideline_entries
from annotator.text.guideline_entries import GuidelineEntry, narrowed, phrase_of, same_words


class AnswerEntries:
    """The guidelines as they are now, and which of their entries belongs to which question.

    Nothing in the text ties an entry to its question, and several questions may be about one phrase. So an entry is
    found by its phrase, and then by how like the stored answer it is.
    """

    def __init__(self, project: Project) -> None:
        self._project, self.text = project, current_guidelines(project).text
        added = Question.objects.filter(worksheet__batch__project=project, in_guidelines=True)
        quote = Substr("worksheet__document__text", F("start") + 1, F("end") - F("start"))
        self._answers: dict[str, dict[int, str]] = defaultdict(dict)  # by phrase, and then by the question's id
        for pk, words, answer in added.values_list("id", quote, "answer"):
            self._answers[phrase_of(words)][pk] = answer

    def entry_of(self, question: Question) -> GuidelineEntry | None:
        """The question's entry, unless it never had one or a lead has deleted it."""
        if not question.in_guidelines:
            return None
        if exact := self._entry_saying(question, question.answer):
            return exact

        other_answers = self._other_answers(question)
        candidates = [entry for entry in self._entries_about(question) if not _says_any(entry, other_answers)]
        for entry in candidates:  # a lead may have added remarks after the answer
            if (without_remarks := narrowed(entry, question.answer)) and not self._is_unedited(entry):
                return without_remarks

        # Or a lead has reworded it, or an earlier release did not update it when the answer changed.
        candidates = [entry for entry in candidates if not any(narrowed(entry, other) for other in other_answers)]
        return max(candidates, key=lambda entry: _likeness(entry.answer, question.answer), default=None)

    def rewritten(self, question: Question, answer: str) -> str:
        """The guidelines with this answer in the place of the question's present one. An empty answer has no entry."""
        own, text = self._own_entries(question), self.text
        already_there = self._entry_saying(question, answer) if answer else None
        must_write = bool(answer and not already_there)
        if must_write and not own:
            return guideline_entries.added(text, phrase_of(question.quote), answer, self._project.language)
        for entry in sorted(own, reverse=True):  # from the end, so that the others' offsets stay right
            if must_write and entry is own[0]:
                text = guideline_entries.replaced(text, entry, answer)
            elif entry != already_there:
                text = guideline_entries.removed(text, entry)
        return text

    def _own_entries(self, question: Question) -> list[GuidelineEntry]:
        """Those that may be changed for this question: its entry, unless another shares it, and then any leftovers.

        Earlier releases could add another entry for each changed answer.
        """
        entry, other_answers = self.entry_of(question), self._other_answers(question)
        if not entry or _says_any(entry, other_answers):
            return []
        rest = [] if other_answers else [one for one in self._entries_about(question) if one.start != entry.start]
        return [entry, *filter(self._is_unedited, rest)]

    def _entries_about(self, question: Question) -> list[GuidelineEntry]:
        return guideline_entries.entries_for(self.text, phrase_of(question.quote))

    def _entry_saying(self, question: Question, answer: str) -> GuidelineEntry | None:
        return next((entry for entry in self._entries_about(question) if same_words(entry.answer, answer)), None)

    def _other_answers(self, question: Question) -> list[str]:
        """The answers to other questions about the same phrase."""
        return [answer for pk, answer in self._answers[phrase_of(question.quote)].items() if pk != question.id]

    def _is_unedited(self, entry: GuidelineEntry) -> bool:
        """Whether it is as an answer wrote it: a version ends with it and a line break, which a lead's never does."""
        return self._project.guidelines.filter(text__endswith=f"\n{self.text[entry.start : entry.end]}\n").exists()


def _says_any(entry: GuidelineEntry, answers: list[str]) -> bool:
    return any(same_words(entry.answer, answer) for answer in answers)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.split(), other.split()).ratio()
