"""The input for searching, listing and deciding doubts."""

from django.db.models import Exists, OuterRef, QuerySet
from rest_framework import serializers

from annotator.models import Project, User, Worksheet
from annotator.serializers.fields import BatchNumbers, Choice, Member, row_id
from curation.corrections.correcting import AT_ONCE
from curation.doubts.queue import STATES


def people_with_work(project: Project) -> QuerySet[User]:
    """Also those who have left, and those whose work came in a file."""
    finished = Exists(Worksheet.objects.of(project).final().filter(user=OuterRef("pk")))
    return User.objects.filter(finished, id__in=project.memberships.values("user")).order_by("username")


class _Annotator(Member):
    default_error_messages = {"does_not_exist": "Nobody called “{value}” has finished work here."}

    def get_queryset(self) -> QuerySet[User]:
        return people_with_work(self.context["project"]) if self.context.get("project") else User.objects.none()


class Whose(serializers.Serializer):
    of = _Annotator(default=None, allow_null=True, help_text="A user name, for that person's work. Or else the gold.")


class NewDoubtSearch(Whose):
    batches = BatchNumbers()


class DoubtFilter(Whose):
    show = Choice(list(STATES.items()), default="waiting")


class NewDecision(serializers.Serializer):
    doubts = serializers.ListField(
        child=row_id(),
        allow_empty=False,
        max_length=AT_ONCE,
        error_messages=dict.fromkeys(("empty", "required"), "Tick at least one place."),
    )
    verdict = Choice(["accept", "dismiss", "undo"], help_text="`undo` takes back either of the others.")
