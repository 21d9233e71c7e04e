"""The gold's log."""

import msgspec
from django.db import models
from django.utils import timezone

from annotator.db.fields import StructField
from annotator.models import Project, StoredDocument, User
from annotator.text.edits import Edit


class EditsField(StructField):
    _pyi_private_get_type: tuple[Edit, ...]
    decoder = msgspec.json.Decoder(tuple[Edit[object], ...])  # type: ignore[type-var]  # `of` tells each its type


class Correction(models.Model):
    """One thing that a person did to the gold, of one document or of many. It is undone whole."""

    class Kind(models.TextChoices):
        EDIT = "edit", "edited"
        REVIEW = "review", "in a review"
        SEARCH = "search", "from a search"
        DOUBT = "doubt", "from a doubt"
        UNDO = "undo", "undo"

    project = models.ForeignKey(Project, models.CASCADE, related_name="corrections")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20, choices=Kind)
    sentence = models.TextField(blank=True)  # without its subject. If empty, it is told from the edits
    token = models.CharField(max_length=64)  # the sender's name for it, so that sending it again does nothing
    documents = models.PositiveIntegerField(default=0)
    edits = models.PositiveIntegerField(default=0)  # without the derived ones
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    # Whether rebuilt gold gets its edits. Not once it is undone, and never for an undo, unless that undoes an undo.
    stands = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "token"], name="correction_applies_once")]

    @property
    def original(self) -> "Correction":
        """The correction with which a chain of undos began: itself, unless it is an undo."""
        first = self
        while first.undoes:
            first = first.undoes
        return first


class GoldStep(models.Model):
    """What one correction did to one document's gold. Without a correction: what all did to gold that was rebuilt."""

    correction = models.ForeignKey(Correction, models.CASCADE, null=True, related_name="steps")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="gold_steps")
    edits = EditsField()
    begins = models.BooleanField(default=False)  # its edits are of the gold as it was made, so a replay starts here
    at = models.DateTimeField(default=timezone.now)
