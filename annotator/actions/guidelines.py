"""A project's guidelines, and what has changed in them since an annotator last read them."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models.functions import Length
from django.shortcuts import get_object_or_404

from annotator.models import Guidelines, Project, User

# A paragraph, a heading, an item of a list or a row of a table.
_BETWEEN_PARTS = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+[.)]|#+|\|)\s)")


class Difference(NamedTuple):
    added: bool
    text: str  # Markdown


def news(project: Project, user: User) -> Literal["", "unread", "changed"]:
    latest, length = project.guidelines.values_list("id", Length("text")).latest("id")
    read = project.memberships.filter(user=user).values_list("guidelines_read", flat=True).first()
    return "" if read == latest else "changed" if read else "unread" if length else ""


def changes_since_read(project: Project, user: User, current: Guidelines) -> list[Difference]:
    """Nothing on a first reading, when all of it is new."""
    read = project.memberships.filter(user=user).values_list("guidelines_read__text", flat=True).first()
    if read is None:
        return []
    old, new = ([part.strip() for part in _BETWEEN_PARTS.split(text) if part.strip()] for text in (read, current.text))
    matcher = SequenceMatcher(None, [tuple(part.split()) for part in old], [tuple(part.split()) for part in new])
    return [
        Difference(added, "\n\n".join(parts))
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        for added, parts in ((False, old[old_start:old_end]), (True, new[new_start:new_end]))
        if kind != "equal" and parts
    ]


def mark_read(project: Project, user: User, *, version: int) -> None:
    project.memberships.filter(user=user).update(guidelines_read=get_object_or_404(project.guidelines, id=version))


def current_guidelines(project: Project) -> Guidelines:
    return project.guidelines.latest("id")


@transaction.atomic
def write_guidelines(project: Project, author: User | None, *, text: str) -> Guidelines:
    """Keeps every version, so that annotators can see what has changed since they last read them."""
    text = text.replace("\r\n", "\n")
    current = current_guidelines(project)
    return current if text == current.text else Guidelines.objects.create(project=project, text=text, author=author)
