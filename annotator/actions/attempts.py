"""Limits how often a password may be guessed, or a mail asked for."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotator.errors import InputError
from annotator.models import Attempt
from annotator.models.people import name_key

ATTEMPTS_COUNT_FOR = timedelta(minutes=15)
# A stranger elsewhere needs many more tries to lock a person out than that person has at their own desk.
MOST_ATTEMPTS = {"both": 5, "who": 30, "address": 100}


class TooManyAttempts(InputError):
    """Too many recent tries for this name, or from this address."""


def password_of(username: str) -> str:
    """The subject under which tries at this name's password are counted."""
    return f"password {name_key(username)}"


def made_on(subject: str) -> QuerySet[Attempt]:
    return Attempt.objects.filter(who=_digest(subject))


@transaction.atomic
def count(subject: str, address: str) -> None:
    """Counts a try before it is judged, so that guesses sent all at once are counted too."""
    who = _digest(subject)
    Attempt.objects.create(who=who, address=address)
    recent = Attempt.objects.filter(Q(who=who) | Q(address=address), at__gt=timezone.now() - ATTEMPTS_COUNT_FOR)
    made = recent.aggregate(
        by_both=Count("id", filter=Q(who=who, address=address)),
        by_who=Count("id", filter=Q(who=who)),
        by_address=Count("id", filter=Q(address=address)),
    )
    if any(made[f"by_{what}"] > most for what, most in MOST_ATTEMPTS.items()):
        raise TooManyAttempts(_("Too many tries. Wait 15 minutes, or ask your admin for a password link."))


def _digest(subject: str) -> str:
    return salted_hmac("attempt", subject, algorithm="sha256").hexdigest()
