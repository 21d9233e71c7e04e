from django.db import models
from django.utils import timezone

from annotator.models.fields import DataField, SectionsField, SpansField
from annotator.models.files import StoredFile
from annotator.models.people import User
from annotator.models.projects import Project
from annotator.text import Document, Span


class Upload(models.Model):
    """One import, from the files that were sent to the batches that they became."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=500)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    files = models.ManyToManyField(StoredFile, related_name="+")
    options = DataField(default=dict)
    job = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="+")  # the latest preview or import
    preview = DataField(null=True)
    outcome = DataField(null=True)  # set by the transaction that publishes the batches
    arriving = DataField(null=True)  # from then on, for as long as it has parcels
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def is_imported(self) -> bool:
        return self.outcome is not None and self.arriving is None


class Parcel(models.Model):
    """Spans of an upload on their way to documents that the project already had."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parcels")
    content = models.BinaryField()


class BatchQuerySet(models.QuerySet["Batch"]):
    def of(self, project: Project) -> "BatchQuerySet":
        return self.filter(project=project, visible=True)


class Batch(models.Model):
    """Hidden while it is imported and once it is deleted; `of(project)` on each model leaves those out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="batches")
    number = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    round = models.PositiveIntegerField(default=1)
    visible = models.BooleanField(default=False)
    deleted_at = models.DateTimeField(null=True)

    objects = BatchQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "number"])]

    def __str__(self) -> str:
        return f"Batch {self.number}"


class SourceText(models.Model):
    """A text that was split. Its sentences are exact slices of it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="source_texts")
    name = models.TextField()
    text = models.TextField()
    meta = DataField(default=dict)
    sections = SectionsField(default=tuple)


class DocumentQuerySet(models.QuerySet["StoredDocument"]):
    def of(self, project: Project) -> "DocumentQuerySet":
        return self.filter(batch__project=project, batch__visible=True)


class StoredDocument(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="documents", db_index=False)
    position = models.PositiveIntegerField()  # in its batch, from 1
    name = models.CharField(max_length=500, db_index=True)  # the id that it was imported under
    text = models.TextField()
    meta = DataField(default=dict)
    sections = SectionsField(default=tuple)
    source = models.TextField(blank=True)  # the name of the text that it was cut from
    source_text = models.ForeignKey(SourceText, models.CASCADE, null=True, related_name="sentences")
    offset = models.PositiveIntegerField(default=0)
    given = SpansField(default=tuple)  # spans imported as suggestions: one of the pipeline's sources
    suggestions = SpansField(null=True)  # null until it has been pre-annotated
    pipeline_version = models.CharField(max_length=100, blank=True)
    frozen = models.BooleanField(default=False)  # someone has seen it, so its suggestions stay as they are

    objects = DocumentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "position"], name="one_document_a_place")]

    def as_document(self, spans: tuple[Span, ...] = (), annotator: str = "") -> Document:
        return Document(self.name, self.text, spans, self.meta, annotator, self.sections, self.source, self.offset)


GoldQuerySet = models.QuerySet
