from django.db import models
from django.utils import timezone

from annotator.models import Batch, Job, Project, StoredFile, User
from annotator.models.fields import DataField, SchemeField


class Panel(models.Model):
    """One round of adjudication of a batch. Its people are those of the assignments with that round."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="panels")
    round = models.PositiveIntegerField()
    blind = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "round"], name="one_panel_a_round")]


class PrecisionCheck(models.Model):
    """Dictionary precision before and after the review, as a worker last computed it."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    tallies = DataField()  # metrics.gold.dictionary_check.StoredTally
    computed_at = models.DateTimeField(auto_now=True)
    # What it was computed from: see metrics.counts.precision_basis.
    sources = models.CharField(max_length=8, blank=True)
    work = models.CharField(max_length=8, blank=True)


class MissedPhrase(models.Model):
    """Words that annotators gave a label whose dictionary lacks them, with the lead's verdict once there is one."""

    class Verdict(models.TextChoices):
        GAP = "gap", "dictionary gap"
        NEAR = "near", "near miss"
        ERROR = "error", "human error"

    project = models.ForeignKey(Project, models.CASCADE, related_name="missed_phrases")
    label = models.CharField(max_length=20)
    phrase = models.TextField()
    spans = models.PositiveIntegerField()  # with none, the row only keeps its verdict for when some come back
    examples = DataField()  # measures.gold.precision.Example
    by_rule = models.BooleanField()
    proposal = models.TextField(blank=True)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    term = models.TextField(blank=True)  # what a near miss should have covered
    lapsed = models.BooleanField(default=False)  # a gap whose term has gone: it waits until the term is back
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)


class Release(models.Model):
    """The gold at one moment, under a name. Once frozen it depends on nothing else in the project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    snapshot = models.ForeignKey(StoredFile, models.RESTRICT, null=True, related_name="+")  # null until frozen
    whole_snapshot = models.ForeignKey(StoredFile, models.RESTRICT, null=True, related_name="+")  # if texts were split
    whole_notices = DataField(default=list)  # of the texts that it lacks
    scheme = SchemeField(null=True)
    sheet = DataField(null=True)  # metrics.gold.data_sheet.DataSheet
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_a_name")]


class ReleaseFile(models.Model):
    """A release in one format. It is written once and kept, so later versions of a writer cannot change it."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="files")
    format = models.CharField(max_length=30)
    splits = models.CharField(max_length=30, blank=True)
    seed = models.PositiveBigIntegerField(default=1)
    whole_texts = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    file = models.ForeignKey(StoredFile, models.RESTRICT, null=True, related_name="+")
    sha256 = models.CharField(max_length=64, blank=True)
    notices = DataField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["release", "format", "splits", "seed", "whole_texts"], name="one_release_file"
            )
        ]
