"""Accounts, and who is on which team."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import history
from annotator.actions import leaving
from annotator.errors import InputError
from annotator.history.entries.people import LeadSucceeded, MemberAdded, MemberChanged, NameSetAside, PersonChanged
from annotator.models import Link, Membership, Project, Role, User, Worksheet
from annotator.models.people import with_a_way_in
from annotator.queries.people import MAX_NAME, admins, called, clean_name, find_user, free_name


def create_user(name: str, *, admin: bool = False, simulated: bool = False) -> User:
    """A person with no password yet."""
    name = clean_name(name)
    if called(name):
        raise InputError(_("The name “%s” is taken.") % name, field="username")
    return User.objects.create_user(name, is_superuser=admin, simulated=simulated)


def set_name_aside(project: Project, name: str) -> None:
    """Frees a name that only stands for work imported into this project. The work stays apart until a lead gives it."""
    project.lock()
    holder = called(name)
    if holder is None or with_a_way_in().filter(id=holder.id).exists():
        return
    if Worksheet.objects.filter(assignment__in=holder.assignments.of(project), imported=True).exists():
        was, holder.username = holder.username, free_name(f"{holder.username[: MAX_NAME - 20]} (imported)")
        holder.save(update_fields=["username", "name_key"])
        for membership in holder.memberships.select_related("project"):
            history.record(membership.project, NameSetAside(was, holder.username), by=history.SERVER)


def lock_person(user: User) -> User:
    """The account as it is now, held until the transaction ends. Lock people before projects."""
    return User.objects.select_for_update(no_key=True).get(id=user.id)


def confirm_right(by: User | None, project: Project | None = None) -> None:
    """Locks the project, and checks that `by` still leads it or, without a project, is still an admin.

    A request that was let in just before its sender's removal must not undo that removal. None is a command.
    """
    by = by and lock_person(by)
    if project:
        project.lock()
    if by is None or (by.is_active and by.is_superuser):
        return
    if not (project and by.is_active and project.memberships.leads().filter(user=by).exists()):
        raise PermissionDenied("You may no longer do this.")


def end_links(links: QuerySet[Link]) -> bool:
    """Locks them first, so that nobody joins by one while it is deleted. Says whether there were any."""
    held = Link.objects.filter(id__in=links.values("id")).order_by("id").select_for_update()
    return Link.objects.filter(id__in=list(held.values_list("id", flat=True))).delete()[0] > 0


def change_person(user: User, by: User | None = None, **changes: Any) -> User:
    """Sets `username`, `email`, `is_superuser` or `is_active`.

    Closing an account keeps the work done with it, and takes back the work that is not done.
    """
    _store_person(user, by, changes)
    if not user.is_active:
        for membership in user.memberships.select_related("project"):
            leaving.hand_on(membership)
    return user


@transaction.atomic
def _store_person(user: User, by: User | None, changes: dict[str, Any]) -> None:
    able_admins = admins().filter(id__in=with_a_way_in())
    had_admin = bool(admins().select_for_update(no_key=True).order_by("id")) and able_admins.exists()
    confirm_right(by)
    was = lock_person(user)
    user.refresh_from_db()
    if "username" in changes:
        changes["username"] = clean_name(changes["username"])
        if called(changes["username"]) not in (None, user):
            raise InputError(_("The name “%s” is taken.") % changes["username"], field="username")
    for name, value in changes.items():
        setattr(user, name, value)
    user.save()
    if new := {name: value for name, value in changes.items() if value != getattr(was, name)}:
        history.record(None, PersonChanged(was.username, **new))
    if user.email != was.email or not user.is_active:
        end_links(Link.objects.filter(user=user))  # they may have gone to someone who should no longer have them
    if was.is_active and not user.is_active:
        _close(user, successor=by if by and by != user else able_admins.first())
    elif was.is_superuser and not user.is_superuser:
        still_led = user.memberships.filter(role=Role.LEAD, active=True).values("project")
        end_links(user.known_links.exclude(project__in=still_led))
    if had_admin and not able_admins.exists():
        raise InputError("Forelabel needs an admin who can sign in. Make someone else an admin first.")


def _close(user: User, successor: User | None) -> None:
    """Closing an account cannot wait for a new lead, so an admin takes over where this was the last one."""
    user.tokens.all().delete()
    for membership in user.memberships.filter(active=True).select_related("project").order_by("project"):
        project = membership.project
        project.lock()
        if successor and membership.role == Role.LEAD and not project.memberships.leads().exists():
            add_member(project, successor, role=Role.LEAD)
            history.record(project, LeadSucceeded(successor.username, user.username), by=history.SERVER)
    end_links(user.known_links.all())


def add_member(project: Project, user: User, *, role: str = Role.ANNOTATOR) -> Membership:
    """Puts someone on the team, or back on it, with no checks and no History: that is for the caller."""
    details = {"role": role, "active": True, "removed_at": None}
    return Membership.objects.update_or_create(project=project, user=user, defaults=details)[0]


@transaction.atomic
def add_member_by_name(project: Project, by: User | None = None, *, username: str, role: str) -> Membership:
    """Puts an existing account on the team, at a lead's request."""
    confirm_right(by, project)
    user = find_user(username)
    _check_open(user, field="username")
    if project.memberships.filter(user=user, active=True).exists():
        raise InputError(f"{user} is on the team already.", field="username")
    history.record(project, MemberAdded(user.username, role))
    return add_member(project, user, role=role)


def _check_open(user: User, field: str = "") -> None:
    if not user.is_active:
        raise InputError(f"The account of {user} is closed. An admin can open it again.", field=field)


def change_member(
    membership: Membership,
    by: User | None = None,
    *,
    labelling_to: Sequence[User] = (),
    judging_to: Sequence[User] = (),
    **changes: Any,
) -> leaving.HandedOn:
    """Sets `role`, `group` or `active`, and hands unfinished work on to the people named.

    Someone who is no longer active loses access, and keeps their finished work. What nobody takes is taken back.
    """
    _store_member(membership, by, changes)
    if labelling_to or judging_to or changes.get("active") is False:
        return leaving.hand_on(membership, labelling_to=labelling_to, judging_to=judging_to)
    return leaving.HandedOn()


@transaction.atomic
def _store_member(membership: Membership, by: User | None, changes: dict[str, Any]) -> None:
    project = membership.project
    confirm_right(by, project)
    membership.refresh_from_db()
    had_lead, was_lead = project.memberships.leads().exists(), membership.role == Role.LEAD
    if changes.get("active") and not membership.active:
        _check_open(membership.user)
    new = {name: value for name, value in changes.items() if value != getattr(membership, name)}
    if changes.get("active") is False and not membership.removed_at:
        new["active"] = False  # a name from a file has no access, and can be removed all the same
    if new:
        history.record(project, MemberChanged(membership.user.username, **new))
    for name, value in changes.items():
        setattr(membership, name, value)
    if "active" in changes:
        membership.removed_at = None if membership.active else membership.removed_at or timezone.now()
    membership.save(update_fields=[*changes, "removed_at"])
    if membership.removed_at or (was_lead and membership.role != Role.LEAD):
        end_links(membership.user.known_links.filter(project=project))
    if had_lead and not project.memberships.leads().exists():
        raise InputError("A project needs a lead who can sign in. Make someone else a lead first.")
