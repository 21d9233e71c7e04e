"""The leads' answers to questions, and their entries in the guidelines, which follow them."""

from collections import defaultdict
from difflib import SequenceMatcher

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Substr
from django.utils import timezone

from annotator import history
from annotator.actions.guidelines import write_guidelines
from annotator.actions.versions import Content, Versioned
from annotator.errors import InputError
from annotator.history.entries.work import QuestionAnswered
from annotator.models import Project, Question, User
from annotator.queries.guidelines import current_guidelines
from annotator.text import guideline_entries as entries
from annotator.text.guideline_entries import GuidelineEntry, narrowed, phrase_of, same_words


class Guide:
    """The guidelines as they are now, and which of their entries belongs to which question."""

    def __init__(self, project: Project) -> None:
        self._project, self.text = project, current_guidelines(project).text
        added = Question.objects.filter(worksheet__batch__project=project, in_guidelines=True)
        quote = Substr("worksheet__document__text", F("start") + 1, F("end") - F("start"))
        self._answers: dict[str, dict[int, str]] = defaultdict(dict)
        for pk, words, answer in added.values_list("id", quote, "answer"):
            self._answers[phrase_of(words)][pk] = answer

    def _others(self, question: Question) -> list[str]:
        """The answers to other questions about the same phrase."""
        return [answer for pk, answer in self._answers[phrase_of(question.quote)].items() if pk != question.id]

    def _about(self, question: Question) -> list[GuidelineEntry]:
        return entries.entries_for(self.text, phrase_of(question.quote))

    def entry_of(self, question: Question) -> GuidelineEntry | None:
        """The one that has its answer, or else the most alike of those about its phrase that are nobody else's.

        The words differ where a lead has edited the entry, or an earlier release did not update it.
        """
        if not question.in_guidelines:
            return None
        found, others = self._about(question), self._others(question)
        if whole := [one for one in found if same_words(one.answer, question.answer)]:
            return whole[0]
        free = [one for one in found if not any(same_words(one.answer, other) for other in others)]
        if begun := [part for one in free if (part := narrowed(one, question.answer)) and not self._untouched(one)]:
            return begun[0]
        free = [one for one in free if not any(narrowed(one, other) for other in others)]
        words = question.answer.split()
        return max(free, key=lambda one: SequenceMatcher(None, one.answer.split(), words).ratio(), default=None)

    def _untouched(self, entry: GuidelineEntry) -> bool:
        """Whether it is as an answer wrote it: a version ends with it and a line break, which a lead's never does."""
        return self._project.guidelines.filter(text__endswith=f"\n{self.text[entry.start : entry.end]}\n").exists()

    def _own_entries(self, question: Question) -> list[GuidelineEntry]:
        """Not one that another question shares. Earlier releases could add another entry for each changed answer."""
        entry, others = self.entry_of(question), self._others(question)
        if not entry or any(same_words(entry.answer, other) for other in others):
            return []
        rest = [] if others else [one for one in self._about(question) if one.start != entry.start]
        return [entry, *filter(self._untouched, rest)]

    def rewritten(self, question: Question, answer: str) -> str:
        """The text with this answer in the place of the question's present one. An empty answer has no entry."""
        own, text = self._own_entries(question), self.text
        there = answer and next((one for one in self._about(question) if same_words(one.answer, answer)), None)
        missing = bool(answer and not there)
        for entry in sorted(own, reverse=True):
            if missing and entry is own[0]:
                text = entries.replaced(text, entry, answer)
            elif entry != there:
                text = entries.removed(text, entry)
        if missing and not own:
            return entries.added(text, phrase_of(question.quote), answer, self._project.language)
        return text


def content_of(question: Question) -> Content:
    """What counts as the answer's content, for `actions.versions`."""
    return {"answer": question.answer}


def versioned_answer(project: Project, question: Question) -> Versioned:
    return Versioned(project, f"answer {question.id}", lambda: content_of(Question.objects.get(id=question.id)))


@transaction.atomic
def answer(
    project: Project,
    question: Question,
    lead: User,
    *,
    answer: str,
    add_to_guidelines: bool = False,
    remove_from_guidelines: bool = False,
) -> Question:
    """Answers, or changes the answer. Its entry in the guidelines follows, unless a lead has deleted that.

    The entry has the phrase and the answer. Who asked, and what they think, stays out.
    """
    if add_to_guidelines and remove_from_guidelines:
        raise InputError("Either add it to the guidelines or remove it from them.", field="remove_from_guidelines")
    project.lock()  # two answers at once must both reach the guidelines
    question.refresh_from_db()
    answer, earlier, changed_guidelines = answer.replace("\r\n", "\n"), question.answer.replace("\r\n", "\n"), False
    if add_to_guidelines or question.in_guidelines:
        guide = Guide(project)
        stays = not remove_from_guidelines and (add_to_guidelines or guide.entry_of(question) is not None)
        with history.unrecorded():
            written = write_guidelines(project, lead, text=guide.rewritten(question, answer if stays else ""))
        changed_guidelines = written.text != guide.text or stays != question.in_guidelines
        question.in_guidelines = stays
    if answer != earlier:
        versioned_answer(project, question).record(content_of(question), {"answer": answer}, lead)
        question.answer, question.answer_read = answer, False
        question.answered_by, question.answered_at = (lead, timezone.now()) if answer else (None, None)
    question.save()
    if answer != earlier or changed_guidelines:
        step = "kept" if answer == earlier else "withdrawn" if not answer else "changed" if earlier else "given"
        history.record(project, QuestionAnswered(question.worksheet.user.username, step, changed_guidelines))
    return question


def withdraw(project: Project, question: Question, lead: User) -> Question:
    """Takes an answer back: the question waits again, and its entry leaves the guidelines."""
    return answer(project, question, lead, answer="", remove_from_guidelines=True)
