"""Signing in, and what a person does with their own account."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate
from django.core.mail import get_connection, send_mail
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from annotator import history, jobs
from annotator.actions import attempts, links, people
from annotator.errors import InputError
from annotator.history.entries.people import TokenMade, TokensRevoked
from annotator.models import ApiToken, Identity, Job, Link, Priority, User
from annotator.models.people import digest_of
from annotator.queries.people import called, free_name

MAILED_LINK_HOURS = 2


def sign_in(address: str, *, username: str, password: str) -> User:
    """The person with this name and password. `address` is the sender's IP address, by which tries are limited."""
    attempts.count(subject := attempts.password_of(username), address)
    known = called(username)
    user = authenticate(username=known.username if known else "", password=password)
    if not isinstance(user, User):
        raise InputError(_("That name and password do not match."))
    attempts.made_on(subject).filter(address=address).delete()
    return user


def change_password(user: User, address: str, *, password: str, current: str = "") -> None:
    _confirm(user, address, current)
    links.set_password(user, password)


def change_email(user: User, address: str, *, email: str, current: str = "") -> None:
    _confirm(user, address, current)
    people.change_person(user, email=email)


def _confirm(user: User, address: str, password: str) -> None:
    """Whoever finds a browser left open must not be able to take the account."""
    if not user.has_usable_password():
        raise InputError(_("This account has no password. Ask your admin for a password link if you need one."))
    try:
        sign_in(address, username=user.username, password=password)
    except attempts.TooManyAttempts:
        raise
    except InputError as error:
        raise InputError(_("That is not your present password."), field="current") from error


def ask_for_password_mail(address: str, *, email: str) -> None:
    """Queues a mail with a password link. It answers the same, and as fast, whether or not anyone has that address."""
    attempts.count(f"mail {email.casefold()}", address)
    payload = {"email": email, "language": translation.get_language()}
    jobs.enqueue("password-mail", None, payload, priority=Priority.WAITED_FOR)


def mail_password_link(job: Job, progress: jobs.Progress) -> None:
    """The job that sends that mail, to each open account with the address."""
    if settings.MAIL is None:
        raise InputError("This worker has no mail server. Set FORELABEL_SMTP_URL for it too.")
    # Someone who has only ever used single sign-on must lose access when their institution ends it.
    owners = User.objects.filter(email__iexact=job.payload["email"], is_active=True)
    for user in [user for user in owners if user.has_usable_password() or not user.identities.exists()]:
        link = settings.PUBLIC_URL + links.make_link(Link.Kind.PASSWORD, days=MAILED_LINK_HOURS / 24, user=user)
        with translation.override(job.payload["language"]):
            subject = _("A new password for Forelabel")
            opening = _("Choose a new password for %s within two hours:") % user.username
            closing = _("If you did not ask for this, do nothing: your password stays as it is.")
        server = get_connection(**settings.MAIL.options)
        send_mail(subject, f"{opening}\n\n{link}\n\n{closing}\n", settings.MAIL.sender, [user.email], connection=server)


@transaction.atomic
def new_token(user: User, *, name: str, days: int | None = None) -> tuple[ApiToken, str]:
    """The token's row and its secret, which cannot be had again later."""
    if not user.is_active:
        raise InputError(f"The account of {user} is closed.")
    secret = secrets.token_hex(32)
    expires_at = timezone.now() + timedelta(days=days) if days else None
    history.record(None, TokenMade(user.username, name))
    return user.tokens.create(name=name, digest=digest_of(secret), expires_at=expires_at), secret


@transaction.atomic
def revoke_tokens(user: User, *, only: ApiToken | None = None) -> None:
    tokens = user.tokens.filter(id=only.id) if only else user.tokens.all()
    purposes = list(tokens.order_by("id").values_list("name", flat=True))
    if tokens.delete()[0]:
        history.record(None, TokensRevoked(user.username, purposes))


def sign_on(claims: dict[str, Any], link: Link | None, *, open_to_all: bool) -> User:
    """Single sign-on: finds or makes the account.

    The person whom the provider vouches for. An account is never matched by its name or its mail address.
    """
    known = Identity.objects.filter(issuer=claims["iss"], subject=claims["sub"]).first()
    if link and known:
        links.note_holder(link, known.user)  # which must stand even if they are then refused
    return _sign_on(claims, known, link, open_to_all=open_to_all)


@transaction.atomic
def _sign_on(claims: dict[str, Any], known: Identity | None, link: Link | None, *, open_to_all: bool) -> User:
    if link and link.kind == Link.Kind.PASSWORD and link.user:
        user = connect(link.user, claims)
    elif known:
        user = known.user
    elif link or open_to_all:
        name = _name_in(claims)
        if link and link.project:
            people.set_name_aside(link.project, name)
        user = people.create_user(free_name(name), admin=bool(link and link.kind == Link.Kind.FIRST_ADMIN))
        connect(user, claims)
    else:
        raise InputError(_("You have no account here yet. Ask your project's lead for an invitation link."))
    if not user.is_active:
        raise InputError(_("Your account is closed. Ask your admin about it."))
    if link:
        links.accept(link, user)
    return user


def connect(user: User, claims: dict[str, Any]) -> User:
    """Ties the provider's identity to an account, so that its owner can use single sign-on."""
    identity = Identity.objects.get_or_create(issuer=claims["iss"], subject=claims["sub"], defaults={"user": user})[0]
    if identity.user != user:
        raise InputError(_("That sign-in already belongs to another account here."))
    return user


def _name_in(claims: dict[str, Any]) -> str:
    in_parts = " ".join(str(claims[part]) for part in ("given_name", "family_name") if claims.get(part))
    given = str(claims.get("name") or in_parts or claims.get("preferred_username") or claims.get("nickname") or "")
    return "".join(filter(str.isprintable, given)).strip()[:100] or "person"
