import unicodedata
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotator.errors import InputError
from annotator.models import Membership, Project, Role, User

MAX_NAME = 150


def create_user(name: str, *, admin: bool = False, simulated: bool = False) -> User:
    """A person with no password yet."""
    name = clean_name(name)
    if User.objects.filter(username__iexact=name).exists():
        raise InputError(_("The name “%s” is taken.") % name, field="username")
    return User.objects.create_user(name, is_superuser=admin, simulated=simulated)


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(_("A name needs 1 to %s printable characters.") % MAX_NAME, field="username")
    return name


def find_user(name: str) -> User:
    if user := User.objects.filter(username__iexact=clean_name(name)).first():
        return user
    raise InputError(f"Nobody is called “{name}”.", field="username")


def add_member(project: Project, user: User, *, role: str = Role.ANNOTATOR) -> Membership:
    return Membership.objects.update_or_create(project=project, user=user, defaults={"role": role, "active": True})[0]


def add_member_by_name(project: Project, *, username: str, role: str) -> Membership:
    user = find_user(username)
    if project.memberships.filter(user=user, active=True).exists():
        raise InputError(f"{user} is on the team already.", field="username")
    return add_member(project, user, role=role)


def credited_annotator(project: Project, name: str) -> User:
    """Who imported work is credited to. A name in a file never lets an existing account into the project."""
    user = User.objects.filter(username__iexact=clean_name(name)).first()
    is_new = user is None
    user = user or create_user(name)
    Membership.objects.get_or_create(project=project, user=user, defaults={"role": Role.ANNOTATOR, "active": is_new})
    return user


@transaction.atomic
def change_member(membership: Membership, **changes: Any) -> Membership:
    """Sets `role`, `group` or `active`. Someone who is no longer active loses access, and keeps their work."""
    membership.project.lock()
    leads = membership.project.memberships.filter(role=Role.LEAD, active=True)
    had_lead = leads.exists()
    for name, value in changes.items():
        setattr(membership, name, value)
    membership.save(update_fields=list(changes))
    if had_lead and not leads.exists():
        raise InputError("A project needs a lead. Make someone else a lead first.")
    return membership
