"""Writes a project's guidelines, and notes which version each member has read."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotator import history
from annotator.actions.versions import Content, Versioned
from annotator.history.entries.settings import GuidelinesChanged
from annotator.models import Guidelines, Project, User
from annotator.queries.guidelines import current_guidelines


class VersionedGuidelines(Versioned):
    """The guidelines as a `Versioned`. Their versions have a table of their own, which `write_guidelines` fills."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, "guidelines", lambda: current_guidelines(project).content)

    def history(self) -> QuerySet[Guidelines]:
        return self.project.guidelines.select_related("author").order_by("-id")

    def record(self, before: Content, after: Content, author: User | None) -> None:
        return


def mark_read(project: Project, user: User, *, version: int) -> None:
    project.memberships.filter(user=user).update(guidelines_read=get_object_or_404(project.guidelines, id=version))


@transaction.atomic
def write_guidelines(project: Project, author: User | None, *, text: str) -> Guidelines:
    """Adds a version of the guidelines. All are kept, so that annotators can see what has changed since they read."""
    text = text.replace("\r\n", "\n")
    current = current_guidelines(project)
    if text == current.text:
        return current
    history.record(project, GuidelinesChanged())
    return Guidelines.objects.create(project=project, text=text, author=author)
