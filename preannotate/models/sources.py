import msgspec
from django.db import models
from django.utils import timezone

from annotator.db.fields import DataField, StructField
from annotator.models import Project, StoredFile, User
from preannotate.sources import NORMAL
from preannotate.sources.catalogue import Summary
from preannotate.sources.rules import Rule
from preannotate.sources.type_table import TypeTable


class TypeTableField(StructField):
    _pyi_private_get_type: TypeTable
    decoder = msgspec.json.Decoder(TypeTable)


class RuleField(StructField):
    _pyi_private_get_type: Rule
    decoder = msgspec.json.Decoder(Rule | None)


class SummaryField(StructField):
    _pyi_private_get_type: Summary
    decoder = msgspec.json.Decoder(Summary)


class Setup(models.Model):
    """What a project's sources share."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="suggestion_setup")
    type_table = TypeTableField(default=TypeTable)
    edition = models.CharField(max_length=32, blank=True)  # new with every change, so workers know when to rebuild


class SourceKind(models.TextChoices):
    """Where a source came from. They stand in the order in which they win a tie."""

    ADDED = "added", "added by hand"
    METAMAP = "metamap", "MetaMap output"
    UPLOADED = "uploaded", "uploaded dictionary"
    SHIPPED = "shipped", "dictionary of the preset"
    VOCABULARY = "vocabulary", "shipped vocabulary"
    RULE = "rule", "rule"
    BUILT_IN = "built-in", "built in"


class InUse(models.Manager["StoredSource"]):
    def get_queryset(self) -> models.QuerySet["StoredSource"]:
        return super().get_queryset().filter(removed_at=None)


class StoredSource(models.Model):
    """A project's dictionary, rule or built-in source. One that was removed stays, and only `with_removed` finds it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    kind = models.CharField(max_length=20, choices=SourceKind)
    name = models.CharField(max_length=200)
    enabled = models.BooleanField(default=True)
    priority = models.PositiveSmallIntegerField(default=NORMAL)
    key = models.CharField(max_length=200, blank=True)  # names what is shipped, or is an upload's digest
    description = models.TextField(blank=True)  # its credit, or the files that it came from
    file = models.ForeignKey(StoredFile, models.SET_NULL, null=True, related_name="+")  # a Catalogue, or analyses
    summary = SummaryField(default=Summary)
    notices = DataField(default=list)
    rule = RuleField(null=True)
    error = models.TextField(blank=True)  # why it is left out until it is saved again
    removed_at = models.DateTimeField(null=True)
    replaced_in = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # whose file it once was

    objects = InUse()
    with_removed = models.Manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"], condition=models.Q(removed_at=None), name="one_source_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_dictionary(self) -> bool:
        return self.kind in (SourceKind.ADDED, SourceKind.UPLOADED, SourceKind.SHIPPED)

    @property
    def current_rule(self) -> Rule:
        """Its rule, with the name and the priority that it has now."""
        return msgspec.structs.replace(self.rule, name=self.name, priority=self.priority)

    @property
    def noun(self) -> str:
        """What people call it."""
        return "rule" if self.kind == SourceKind.RULE else "dictionary" if self.is_dictionary else "source"

    @property
    def versions_key(self) -> str:
        return f"rule {self.id}"

    @property
    def rank(self) -> tuple[int, int, int]:
        """Sorts the sources so that the one which wins a conflict comes first."""
        return -self.priority, SourceKind.values.index(self.kind), self.id


class Phrase(models.Model):
    """What an added term and a muted one have in common."""

    phrase = models.TextField()
    key = models.CharField(max_length=32)  # a digest of the phrase without case and accents
    label = models.CharField(max_length=20, blank=True)  # an id
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class AddedTerm(Phrase):
    project = models.ForeignKey(Project, models.CASCADE, related_name="added_terms")
    concept = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "key", "label"], name="a_term_is_added_once")]


class MutedTerm(Phrase):
    """A phrase that is never suggested with this label or, if it has none, with any."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="muted_terms")

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "key", "label"], name="a_term_is_muted_once")]
