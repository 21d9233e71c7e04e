"""Questions from annotators. The leads' side is in `answers`."""

from annotator.errors import InputError
from annotator.models import Project, Question, State, User, Worksheet


def ask(project: Project, user: User, *, worksheet: int, start: int, end: int, text: str) -> Question:
    """Stores a question about some words of the person's worksheet.

    The same again, after a lost reply, adds nothing.
    """
    sheet = Worksheet.objects.of(project).filter(user=user, id=worksheet).exclude(state=State.WAITING).first()
    if sheet is None:
        raise InputError(f"You have not opened a worksheet with the id {worksheet}.", field="worksheet")
    if not start <= end <= len(sheet.document.text):
        raise InputError(f"{start}..{end} is no part of a text of {len(sheet.document.text)} characters.", field="end")
    asked = {"start": start, "end": end, "text": text}
    return sheet.questions.filter(**asked).first() or sheet.questions.create(**asked)


def mark_read(question: Question) -> None:
    """Notes that the one who asked has read the answer."""
    Question.objects.filter(id=question.id).exclude(answer="").update(answer_read=True)
