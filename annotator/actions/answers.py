"""The leads' answers to questions, and their entries in the guidelines, which follow them."""

from django.db import transaction
from django.utils import timezone

from annotator import history
from annotator.actions.guidelines import write_guidelines
from annotator.actions.versions import Versioned
from annotator.errors import InputError
from annotator.history.entries.work import QuestionAnswered
from annotator.models import Project, Question, User
from annotator.queries.answer_entries import AnswerEntries
from annotator.queries.questions import answer_content


def versioned_answer(project: Project, question: Question) -> Versioned:
    return Versioned(project, f"answer {question.id}", lambda: answer_content(Question.objects.get(id=question.id)))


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
        entries = AnswerEntries(project)
        stays = not remove_from_guidelines and (add_to_guidelines or entries.entry_of(question) is not None)
        with history.unrecorded():
            written = write_guidelines(project, lead, text=entries.rewritten(question, answer if stays else ""))
        changed_guidelines = written.text != entries.text or stays != question.in_guidelines
        question.in_guidelines = stays
    if answer != earlier:
        versioned_answer(project, question).record(answer_content(question), {"answer": answer}, lead)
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
