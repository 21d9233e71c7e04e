from django.db import models

from annotator.db.fields import DataField
from annotator.models import Project, User


class PrecisionCheck(models.Model):
    """Dictionary precision before and after the review, as a worker last computed it."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    tallies = DataField()  # curation.dictionary_check.checking.StoredTally
    computed_at = models.DateTimeField(auto_now=True)
    # What it was computed from: see curation.dictionary_check.basis.
    sources = models.CharField(max_length=8, blank=True)
    work = models.CharField(max_length=8, blank=True)

    class Meta:
        db_table = "metrics_precisioncheck"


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
    examples = DataField()  # curation.gold.rules.precision.Example
    by_rule = models.BooleanField()
    proposal = models.TextField(blank=True)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    term = models.TextField(blank=True)  # what a near miss should have covered
    lapsed = models.BooleanField(default=False)  # a gap whose term has gone: it waits until the term is back
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "metrics_missedphrase"
