"""Finds people by their names."""

import unicodedata
from itertools import count

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.errors import InputError
from annotator.models import Project, User
from annotator.models.people import name_key

MAX_NAME = 150


def clean_name(name: str) -> str:
    """A person's name as it is stored, if it can be one."""
    name = " ".join(unicodedata.normalize("NFKC", name).split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(_("A name needs 1 to %s printable characters.") % MAX_NAME, field="username")
    return name


def called(name: str) -> User | None:
    """The person of this name, in any letter case."""
    return User.objects.filter(name_key=name_key(name)).first()


def find_user(name: str) -> User:
    if user := called(clean_name(name)):
        return user
    raise InputError(f"Nobody is called “{name}”.", field="username")


def free_name(stem: str) -> str:
    """This name or, if it is taken, the same with a number after it."""
    return next(name for n in count(1) if not called(name := f"{stem} {n}" if n > 1 else stem))


def usernames(project: Project) -> dict[int, str]:
    """By id, the names of all who are or were on the team."""
    return dict(User.objects.filter(memberships__project=project).values_list("id", "username"))


def admins() -> QuerySet[User]:
    """The admins who can sign in. The demo's admin is simulated, and cannot sign in to a real server."""
    return User.objects.filter(is_superuser=True, is_active=True, simulated=False)


def check_not_removed(project: Project, user: User) -> None:
    if project.memberships.gone().filter(user=user).exists():
        raise InputError(_("You were removed from this team. Only one of its leads can let you in again."))
