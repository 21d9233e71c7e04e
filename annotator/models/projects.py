"""Projects, and the versions of their guidelines and settings."""

from django.db import models
from django.utils import timezone

from annotator.db.fields import DataField, SchemeField
from annotator.models.people import User
from annotator.text import Scheme


class Condition(models.TextChoices):
    """Whether an annotator is shown suggestions."""

    ASSISTED = "assisted", "assisted"
    SCRATCH = "scratch", "from scratch"


class Project(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=200)
    preset = models.CharField(max_length=60, blank=True)
    language = models.CharField(max_length=10, default="en")  # of the texts
    scheme = SchemeField(default=Scheme)
    lookups = DataField(default=list)  # [{"name": ..., "url": ...}], as annotator.text.preset.Lookup
    as_published = models.BooleanField(default=False)  # the study's own rules only: no learner, no control share
    default_condition = models.CharField(max_length=20, choices=Condition, default=Condition.ASSISTED)
    created_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def lock(self) -> None:
        """Makes other changes to this project wait for the current transaction, and reads its scheme anew."""
        self.refresh_from_db(fields=["scheme"], from_queryset=Project.objects.select_for_update(no_key=True))


class Guidelines(models.Model):
    """One version of a project's guidelines, in Markdown. The latest one is in force."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    text = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    @property
    def content(self) -> dict[str, str]:
        return {"text": self.text}


class Version(models.Model):
    """What a label, a rule or another setting was after one change. See `actions.versions`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    key = models.CharField(max_length=100)
    content = DataField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(null=True, default=timezone.now)  # null for what a first change found there

    class Meta:
        indexes = [models.Index(fields=["project", "key"], name="versions_of_a_thing")]
