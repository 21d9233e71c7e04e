"""Questions from annotators, and the leads' answers."""

import re
import textwrap

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.actions.guidelines import current_guidelines, write_guidelines
from annotator.errors import InputError
from annotator.models import Project, Question, State, User, Worksheet

HEADINGS = {"en": "## Answers to questions", "es": "## Respuestas a las dudas"}


def visible_to(project: Project, user: User, leads: bool) -> QuerySet[Question]:
    questions = Question.objects.of(project).select_related(
        "worksheet__document", "worksheet__user", "worksheet__batch", "answered_by"
    )
    return (questions if leads else questions.filter(worksheet__user=user)).order_by("-id")


def ask(project: Project, user: User, *, worksheet: int, start: int, end: int, text: str) -> Question:
    """Asking the same again, as after a lost reply, adds nothing."""
    sheet = Worksheet.objects.of(project).filter(user=user, id=worksheet).exclude(state=State.WAITING).first()
    if sheet is None:
        raise InputError(f"You have not opened a worksheet with the id {worksheet}.", field="worksheet")
    if not start <= end <= len(sheet.document.text):
        raise InputError(f"{start}..{end} is no part of a text of {len(sheet.document.text)} characters.", field="end")
    asked = {"start": start, "end": end, "text": text}
    return sheet.questions.filter(**asked).first() or sheet.questions.create(**asked)


@transaction.atomic
def answer(project: Project, question: Question, lead: User, *, answer: str, add_to_guidelines: bool) -> Question:
    project.lock()  # two answers at once must both reach the guidelines
    question.refresh_from_db()
    if answer != question.answer:
        question.answer, question.answered_by, question.answered_at = answer, lead, timezone.now()
        question.answer_read = False
    if add_to_guidelines:
        write_guidelines(project, lead, text=_with_entry(project, question))
        question.in_guidelines = True
    question.save()
    return question


def _with_entry(project: Project, question: Question) -> str:
    """The guidelines, ending in the phrase and the answer. Who asked, and what they think, stays out."""
    text = current_guidelines(project).text.rstrip()
    phrase = re.sub(r"[^\w\s]|_", lambda mark: "\\" + mark[0] if mark[0].isascii() else mark[0], _short(question.quote))
    entry = f"- **“{phrase}”** {textwrap.indent(question.answer, '  ').strip()}"
    if entry not in text:
        heading = HEADINGS.get(project.language, HEADINGS["en"])
        last_heading = re.findall(r"^#+ .*", text, re.MULTILINE)[-1:]
        text += f"\n{entry}" if last_heading == [heading] else f"\n\n{heading}\n\n{entry}"
    return text.lstrip() + "\n"


def _short(quote: str, length: int = 100) -> str:
    words = " ".join(quote.split())
    return words if len(words) <= length else words[:length] + "…"


def mark_read(question: Question) -> None:
    Question.objects.filter(id=question.id).exclude(answer="").update(answer_read=True)
