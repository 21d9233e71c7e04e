"""Secret links stand in for mail: for the first admin, invitations, new passwords and the demo."""

import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import history
from annotator.actions import attempts
from annotator.actions.people import add_member, confirm_right, create_user, end_links, lock_person, set_name_aside
from annotator.errors import InputError
from annotator.history.entries.people import (
    FirstAdminJoined,
    InvitationEnded,
    InvitationMade,
    InvitationWithdrawn,
    PasswordLinkMade,
    PersonAdded,
    TeamJoined,
)
from annotator.models import Link, Project, Role, User, Via
from annotator.models.people import digest_of
from annotator.queries.people import check_not_removed


@transaction.atomic
def make_link(
    kind: Link.Kind, by: User | None = None, *, days: float = 7, project: Project | None = None, **details: Any
) -> str:
    """Makes a secret link and gives its path, which cannot be had again later."""
    confirm_right(by, project)
    secret, expires_at = secrets.token_urlsafe(32), timezone.now() + timedelta(days=days)
    link = Link.objects.create(
        digest=digest_of(secret), kind=kind, expires_at=expires_at, project=project, maker=by, **details
    )
    if by:
        link.known_to.add(by)
    return reverse("link", args=[secret])


@transaction.atomic
def invite(project: Project, by: User | None = None, *, role: str, people: int = 1, days: int = 7) -> str:
    """Makes an invitation to the project for so many people, and gives its path."""
    path = make_link(Link.Kind.INVITATION, by, days=days, project=project, role=role, uses_left=people)
    history.record(project, InvitationMade(role, people, days))
    return path


@transaction.atomic
def password_link(user: User, by: User | None = None) -> str:
    """Makes a link with which the person chooses a new password, and gives its path."""
    if not user.is_active:
        raise InputError(f"The account of {user} is closed. Open it first.")
    path = make_link(Link.Kind.PASSWORD, by, days=3, user=user)
    history.record(None, PasswordLinkMade(user.username))
    return path


@transaction.atomic
def add_person(
    by: User | None = None, *, username: str, email: str = "", is_superuser: bool = False
) -> tuple[User, str]:
    """A new person, and the link with which they choose their password."""
    user = create_user(username, admin=is_superuser)
    user.email = email
    user.save()
    history.record(None, PersonAdded(user.username, is_superuser))
    return user, make_link(Link.Kind.PASSWORD, by, days=7, user=user)


@transaction.atomic
def revoke(link: Link) -> None:
    if end_links(Link.objects.filter(id=link.id)):
        history.record(link.project, InvitationWithdrawn(link.role))


@transaction.atomic
def sign_up(link: Link, *, username: str, password: str) -> User:
    """Makes an account for someone who came by an invitation, or by the first admin's link."""
    if link.project:
        set_name_aside(link.project, username)
    user = create_user(username, admin=link.kind == Link.Kind.FIRST_ADMIN)
    set_password(user, password)
    accept(link, user)
    return user


@transaction.atomic
def accept(link: Link, user: User) -> None:
    """Uses a link for this person, who joins the team if it is an invitation.

    An invitation never lowers a role, and is not used up by someone who gains nothing from it.
    """
    if link.project is None:
        _use(link)
        if link.kind == Link.Kind.FIRST_ADMIN:
            history.record(None, FirstAdminJoined(), by=history.Actor.of(user, Via.PAGE))
        return
    user = lock_person(user)
    link.project.lock()  # a removal is either over by now, or comes afterwards and knows of this
    check_not_removed(link.project, user)
    gains = not link.project.memberships.filter(user=user, active=True, role__in=(link.role, Role.LEAD)).exists()
    _use(link, times=int(gains))
    link.known_to.add(user)
    if gains:
        add_member(link.project, user, role=link.role)
        joined = TeamJoined(link.role, link.maker.username if link.maker else "")
        history.record(link.project, joined, by=history.Actor.of(user, Via.PAGE))  # who may not be signed in yet


@transaction.atomic
def note_holder(link: Link, user: User) -> None:
    """Notes that this person has seen a link.

    An invitation ends when someone who has it is removed, or they could sign out and make a second account by it.
    """
    if link.project is None:
        return
    link.project.lock()
    held = Link.objects.filter(id=link.id)
    if not held.exists():
        return
    if link.project.memberships.gone().filter(user=user).exists():
        end_links(held)
        history.record(link.project, InvitationEnded(user.username), by=history.SERVER)
    else:
        link.known_to.add(user)


@transaction.atomic
def choose_password(link: Link, *, password: str) -> User:
    """Sets a password by a link. It also ends their sessions and API tokens, in case someone else had got in."""
    assert link.user is not None
    _use(link)
    link.user.tokens.all().delete()
    set_password(link.user, password)
    return link.user


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages), field="password") from error
    user.set_password(password)
    user.save(update_fields=["password"])
    Link.objects.filter(user=user, kind=Link.Kind.PASSWORD).delete()
    attempts.made_on(attempts.password_of(user.username)).delete()  # guesses at the old one no longer lock them out


def _use(link: Link, times: int = 1) -> None:
    if not Link.objects.filter(id=link.id, uses_left__gt=0).update(uses_left=F("uses_left") - times):
        raise InputError(_("This link has already been used. Ask for a new one."))
