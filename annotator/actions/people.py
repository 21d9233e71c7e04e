import unicodedata
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.errors import InputError
from annotator.models import Link, Membership, Project, Role, User
from annotator.models.people import name_key

MAX_NAME = 150


def create_user(name: str, *, admin: bool = False, simulated: bool = False) -> User:
    """A person with no password yet."""
    name = clean_name(name)
    if called(name):
        raise InputError(_("The name “%s” is taken.") % name, field="username")
    return User.objects.create_user(name, is_superuser=admin, simulated=simulated)


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(_("A name needs 1 to %s printable characters.") % MAX_NAME, field="username")
    return name


def called(name: str) -> User | None:
    return User.objects.filter(name_key=name_key(name)).first()


def find_user(name: str) -> User:
    if user := called(clean_name(name)):
        return user
    raise InputError(f"Nobody is called “{name}”.", field="username")


def admins() -> QuerySet[User]:
    """The demo's admin is simulated, and cannot sign in to a real server."""
    return User.objects.filter(is_superuser=True, is_active=True, simulated=False)


@transaction.atomic
def change_person(user: User, **changes: Any) -> User:
    """Sets `username`, `email`, `is_superuser` or `is_active`. Closing an account keeps all the work done with it."""
    had_admin = bool(admins().select_for_update(no_key=True).order_by("id"))
    user.refresh_from_db()
    if "username" in changes:
        changes["username"] = clean_name(changes["username"])
        if called(changes["username"]) not in (None, user):
            raise InputError(_("The name “%s” is taken.") % changes["username"], field="username")
    if changes.get("email", user.email) != user.email or changes.get("is_active") is False:
        Link.objects.filter(user=user).delete()  # they may have gone to someone who should no longer have them
    for name, value in changes.items():
        setattr(user, name, value)
    user.save()
    if not user.is_active:
        user.tokens.all().delete()
    if had_admin and not admins().exists():
        raise InputError("Forelabel needs an admin. Make someone else an admin first.")
    return user


def add_member(project: Project, user: User, *, role: str = Role.ANNOTATOR) -> Membership:
    return Membership.objects.update_or_create(project=project, user=user, defaults={"role": role, "active": True})[0]


def add_member_by_name(project: Project, *, username: str, role: str) -> Membership:
    user = find_user(username)
    if project.memberships.filter(user=user, active=True).exists():
        raise InputError(f"{user} is on the team already.", field="username")
    return add_member(project, user, role=role)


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
