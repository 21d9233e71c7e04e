from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """A superuser is an admin: they create projects, and may lead any."""

    simulated = models.BooleanField(default=False)


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    LEAD = "lead"


class Membership(models.Model):
    project = models.ForeignKey("Project", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    group = models.CharField(max_length=100, blank=True)  # such as a background; figures can be had by group
    active = models.BooleanField(default=True)  # a person who is removed keeps their work
    guidelines_read = models.ForeignKey("Guidelines", models.SET_NULL, null=True, related_name="+")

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
    leads_to = models.CharField(max_length=200, blank=True)  # the page that a demo link opens
    uses_left = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
