"""A project's guidelines, and what has changed in them since an annotator last read them."""

from typing import Literal

from django.db.models.functions import Length

from annotator.models import Guidelines, Project, User
from annotator.text.differences import Difference, differences


def news(project: Project, user: User) -> Literal["", "unread", "changed"]:
    """Whether the person has yet to read the guidelines, or a change to them."""
    latest, length = project.guidelines.values_list("id", Length("text")).latest("id")
    read = project.memberships.filter(user=user).values_list("guidelines_read", flat=True).first()
    return "" if read == latest else "changed" if read else "unread" if length else ""


def changes_since_read(project: Project, user: User, current: Guidelines) -> list[Difference]:
    """What has changed since the person last read them. Nothing on a first reading, when all of it is new."""
    read = project.memberships.filter(user=user).values_list("guidelines_read__text", flat=True).first()
    return [] if read is None else differences(read, current.text)


def current_guidelines(project: Project) -> Guidelines:
    return project.guidelines.latest("id")
