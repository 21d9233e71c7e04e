"""Who may read which of the annotators' questions."""

from typing import Any

from django.db.models import Q, QuerySet

from annotator.models import Project, Question, User
from annotator.models.questions import QuestionQuerySet
from annotator.queries.finding import yet_to_label


def visible_to(project: Project, user: User, leads: bool) -> QuerySet[Question]:
    """One's own questions and, for a lead, everyone's but those about documents that the lead has yet to label."""
    questions = Question.objects.of(project).select_related(
        "worksheet__document", "worksheet__user", "worksheet__batch", "answered_by"
    )
    own = Q(worksheet__user=user)
    allowed = own | ~Q(worksheet__document__in=yet_to_label(project, user)) if leads else own
    return questions.filter(allowed).order_by("-id")


def unread_answers(user: User) -> QuestionQuerySet:
    """The person's questions that have an answer which they have not read, in any project."""
    return Question.objects.filter(worksheet__user=user, answer_read=False).exclude(answer="")


def answer_content(question: Question) -> dict[str, Any]:
    """What counts as the answer's content, for `actions.versions`."""
    return {"answer": question.answer}
