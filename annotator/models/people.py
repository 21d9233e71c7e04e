"""People, their roles in projects, the ways in which they sign in, and the History of what they did."""

import hashlib
import unicodedata
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.db.fields import DataField


def digest_of(secret: str) -> str:
    """The hash that is stored of a link's or token's secret. They are long and random, so a fast hash will do."""
    return hashlib.sha256(secret.encode()).hexdigest()


def name_key(name: str) -> str:
    """A person's name without case, by which names are compared. The databases disagree about case beyond ASCII."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class User(AbstractUser):
    """A superuser is an admin: they create projects, and may lead any."""

    name_key = models.TextField(unique=True)
    simulated = models.BooleanField(default=False)

    def save(self, *arguments: Any, **options: Any) -> None:
        self.name_key = name_key(self.username)
        super().save(*arguments, **options)


def with_a_way_in() -> models.QuerySet[User]:
    """Those who can sign in: not a mere name from an imported file, nor someone whose first link ran out unused."""
    theirs = {"user": OuterRef("pk")}
    return User.objects.filter(
        ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
        | Q(last_login__isnull=False)
        | Q(simulated=True)
        | Exists(Identity.objects.filter(**theirs))
        | Exists(ApiToken.objects.filter(**theirs))
        | Exists(Link.objects.filter(**theirs, expires_at__gt=timezone.now()))
    )


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    LEAD = "lead"


class MembershipQuerySet(models.QuerySet["Membership"]):
    def able(self) -> "MembershipQuerySet":
        """Those who can sign in and reach the project, and so can be given work."""
        return self.filter(active=True, user__in=with_a_way_in().filter(is_active=True))

    def leads(self) -> "MembershipQuerySet":
        return self.able().filter(role=Role.LEAD)

    def gone(self) -> "MembershipQuerySet":
        """Those who were removed, or whose account is closed."""
        return self.filter(Q(removed_at__isnull=False) | Q(user__is_active=False))


class Membership(models.Model):
    """A person's role in a project.

    It outlasts a removal, as their work does. Someone who is neither `active` nor removed is only named by imported
    work.
    """

    project = models.ForeignKey("Project", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    group = models.CharField(max_length=100, blank=True)  # such as a background; figures can be had by group
    active = models.BooleanField(default=True)  # whether it gives access
    removed_at = models.DateTimeField(null=True)  # from then on no link lets them in: only a lead does
    guidelines_read = models.ForeignKey("Guidelines", models.SET_NULL, null=True, related_name="+")

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Link(models.Model):
    """A secret address that lets someone in. Only a hash of the secret is kept."""

    class Kind(models.TextChoices):
        FIRST_ADMIN = "first-admin"
        INVITATION = "invitation"
        PASSWORD = "password"
        DEMO = "demo"

    digest = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=20, choices=Kind)
    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    maker = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    known_to = models.ManyToManyField(User, related_name="known_links")  # it ends when one of them has to leave
    leads_to = models.CharField(max_length=200, blank=True)  # the page that a demo link opens
    uses_left = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    used_on = models.DateField(null=True)


class Identity(models.Model):
    """Who a person is at an OpenID provider. Names and addresses can change hands there, so they are not used."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_person_an_identity")]


class Attempt(models.Model):
    """A recent wrong password, or request for a mail. In the database, so that every web process counts the same."""

    who = models.CharField(max_length=64, db_index=True)  # a digest: people type their password as their name
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now)


class Via(models.TextChoices):
    """The way by which an action came."""

    PAGE = "page", "on a page"
    API = "api", "by API"
    COMMAND = "command", "by command"
    SERVER = "server", "automatically"


class HistoryEntry(models.Model):
    """Something that someone changed or downloaded. See `annotator.history`."""

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null: a command, or Forelabel itself
    user_name = models.CharField(max_length=150, blank=True)  # at the time
    via = models.CharField(max_length=10, choices=Via, blank=True)
    project = models.ForeignKey("Project", models.SET_NULL, null=True, related_name="history")
    project_name = models.CharField(max_length=200, blank=True)  # outlives the project
    kind = models.CharField(max_length=60, blank=True)
    data = DataField(default=dict)
    # Releases up to 0.2 stored these words, and no kind.
    action = models.TextField(blank=True)
    details = models.TextField(blank=True)
