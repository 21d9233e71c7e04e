"""Stores a staged import in hidden rows, and then publishes it."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from copy import deepcopy
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from msgspec import convert, to_builtins

from annotator import history, signals
from annotator.actions.importing import delivering, slots
from annotator.actions.importing.annotations import AnnotationImport
from annotator.actions.importing.keeping import kept_by
from annotator.actions.importing.matching import CHUNK_DOCUMENTS, KNOWN, Copies, Matching, chunks
from annotator.actions.importing.options import ImportOptions
from annotator.actions.importing.outcome import ImportOutcome
from annotator.actions.importing.reading import already_read
from annotator.actions.importing.staging import Stage
from annotator.chunks import chunked
from annotator.db.bulk import insert_rows
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.history.entries.documents import DocumentsImported
from annotator.models import Batch, Project, SourceText, StoredDocument, Upload, User
from annotator.progress import ProgressCallback, no_progress
from annotator.queries.sources import has_sources
from annotator.text import Document

_CONTENT = ("text", "meta", "sections", "source", "source_text", "offset", "given", "suggestions")
_STORE_ON_NEW = {"annotations": slots.add_work, "gold": slots.add_gold}


class _Overtaken(Exception):
    """The project has changed meanwhile, so that what is stored no longer fits it. The import starts again."""


def import_documents(
    project: Project, documents: Iterable[Document], options: ImportOptions, name: str, author: User | None = None
) -> ImportOutcome:
    """Imports documents that are already read. Their spans carry label names."""
    with closing(Stage(project, already_read(documents, options, name), options)) as stage:
        return store(Upload.objects.create(project=project, name=name, author=author), stage, Notices())


def store(upload: Upload, stage: Stage, notices: Notices, progress: ProgressCallback = no_progress) -> ImportOutcome:
    """Imports what is staged, all or nothing. Running it again after a crash starts afresh."""
    discard_hidden(upload)
    while upload.outcome is None:
        storing = _Storing(upload, stage, deepcopy(notices))
        try:
            storing.annotations.make_accounts()
            for chunk in chunks(stage):
                storing.add(chunk)
                progress(storing.stored + storing.known, len(stage))
            storing.publish()
        except BaseException as error:
            upload.outcome = upload.arriving = None
            _discard(upload, storing.batches, storing.parcels)
            storing.annotations.discard_people()
            if not isinstance(error, _Overtaken):
                raise
    delivering.finish(upload)
    outcome = convert(upload.outcome, ImportOutcome)
    # An import of its own, so that the gold and the work are each laid over earlier ones, and undone, as any other.
    for curation in Upload.objects.filter(id=outcome.curation):
        store(curation, stage.as_gold(), Notices(), progress)
    return outcome


def discard_hidden(upload: Upload) -> None:
    """Removes what an import that never finished has left."""
    _discard(upload, list(upload.batches.all()), list(upload.parcels.values_list("id", flat=True)))


def _discard(upload: Upload, batches: Sequence[Batch], parcels: Sequence[int]) -> None:
    at_once = max(1, CHUNK_DOCUMENTS // max((batch.size for batch in batches), default=1))
    for some in chunked((batch.id for batch in batches), at_once):
        Batch.objects.filter(id__in=some, visible=False, upload__outcome=None).delete()
    upload.source_texts.filter(upload__outcome=None, sentences=None).only("id").delete()
    for parcel in parcels:
        upload.parcels.filter(id=parcel, upload__outcome=None).delete()


class _Storing:
    def __init__(self, upload: Upload, stage: Stage, notices: Notices) -> None:
        self.upload, self.project, self.stage, self.notices = upload, upload.project, stage, notices
        self.annotations = AnnotationImport(self.project, stage, notices)
        self.batches: list[Batch] = []
        self.parcels: list[int] = []
        self.stored = self.known = 0
        self._annotated = 0  # of the known documents, those for which it brings annotations
        self._matching = Matching(self.project, notices)
        self._known_batches: set[int] = set()
        self._touched_batches: set[int] = set()  # those of them that get annotations
        self._awaits_sources = has_sources(self.project)  # if not, documents are ready at once, and need no job
        self._source_texts: dict[str, SourceText] = {}

    def add(self, chunk: list[Copies]) -> None:
        new, known = self._matching.sort(chunk)
        self.known += len(known)
        self._known_batches.update(stored.batch for stored, _ in known)
        if items := [item for stored, copies in known for item in self.annotations.items_for(stored[:3], copies)]:
            self._touched_batches.update(item.batch for item in items)
            self._annotated += len({item.document for item in items})
            self.parcels.append(delivering.pack(self.upload, items).id)
        if new:
            self._store_new(new)

    @transaction.atomic
    def _store_new(self, new: dict[str, Copies]) -> None:
        places = self._next_places(len(new))
        rows = [
            (*place, name, *self._content(copies)) for place, (name, copies) in zip(places, new.items(), strict=True)
        ]
        insert_rows(StoredDocument, ["batch", "position", "name", *_CONTENT], rows)
        if store_on_new := _STORE_ON_NEW.get(self.annotations.role):
            documents = StoredDocument.objects.filter(batch__in={batch for batch, _ in places}, name__in=list(new))
            found = documents.values_list("id", "batch", "position", "name")
            store_on_new([item for row in found for item in self.annotations.items_for(row[:3], new[row[3]])])

    def _next_places(self, count: int) -> list[tuple[int, int]]:
        size = self.stage.options.batch_size
        numbers = range(len(self.batches) + 1, (self.stored + count + size - 1) // size + 1)
        added = Batch.objects.bulk_create(
            Batch(project=self.project, upload=self.upload, number=n, size=size) for n in numbers
        )
        self.batches += added
        self._matching.batch_ids.update(batch.id for batch in added)
        places = [
            (self.batches[index // size].id, index % size + 1) for index in range(self.stored, self.stored + count)
        ]
        self.stored += count
        return places

    def _content(self, copies: Copies) -> tuple[Any, ...]:
        document = copies[0]
        source = self._source_text(document.source) if self.stage.options.split else None
        origin = (source.name, source.id) if source else (document.source, None)
        given = self.annotations.given(copies)
        suggestions = None if self._awaits_sources else given
        return document.text, document.meta, document.sections, *origin, document.offset, given, suggestions

    def _source_text(self, key: str) -> SourceText:
        if key not in self._source_texts:
            whole, starts = self.stage.source_text(key)
            stored = self.upload.source_texts.create(
                name=whole.id, text=whole.text, meta=whole.meta, sections=whole.sections, starts=starts
            )
            self._source_texts[key] = SourceText(id=stored.id, name=stored.name)  # without the text, to save memory
        return self._source_texts[key]

    def _documents_changed(self) -> bool:
        """Whether a batch has gone that this import counted on, or one has come that uses one of its ids."""
        in_view = set(Batch.objects.of(self.project).values_list("id", flat=True))
        if self._known_batches - in_view - {batch.id for batch in self.batches}:
            return True
        if not (arrived := in_view - self._matching.batch_ids):
            return False
        names = StoredDocument.objects.filter(batch__upload=self.upload).values("name")
        return not arrived.isdisjoint(StoredDocument.objects.filter(name__in=names).values_list("batch", flat=True))

    @transaction.atomic
    def publish(self) -> None:
        self.project.lock()
        own = Batch.objects.filter(upload=self.upload)
        if (
            own.filter(visible=False).count() != len(self.batches)
            or list(self.upload.parcels.order_by("id").values_list("id", flat=True)) != self.parcels
            or not Upload.objects.filter(id=self.upload.id, outcome=None).exists()
        ):
            raise InputError("This upload is being imported twice at once. Look at the batches before you try again.")
        if self.annotations.is_outdated() or self._documents_changed():
            raise _Overtaken
        self.annotations.add_labels_and_people(self.upload)
        last = Batch.objects.last_number(self.project)
        if self.batches:
            own.filter(id=self.batches[-1].id).update(size=(self.stored - 1) % self.stage.options.batch_size + 1)
            own.update(visible=True, number=F("number") + last)
        self.notices.add(KNOWN, count=self.known)
        numbers = [last + batch.number for batch in self.batches]
        lines, people = self.notices.lines(), self.annotations.credited
        outcome = ImportOutcome(self.stored, self.known, numbers, lines, self.annotations.role, people=people)
        outcome.keeps = kept_by(self.annotations.labels.mapping)
        if self.stage.curated and self.annotations.role == "annotations":
            name = f"Curation in {self.upload.name}"[:500]
            outcome.curation = Upload.objects.create(project=self.project, name=name, author=self.upload.author).id
        self.upload.outcome, self.upload.imported_at = to_builtins(outcome), timezone.now()
        self.upload.save(update_fields=["outcome", "imported_at"])
        if self.stored or self.parcels:
            names = sorted({one.person for one in people if one.person})
            entry = DocumentsImported(
                self.upload.name, numbers, self.stored, self.annotations.role, self._annotated, names
            )
            history.record(self.project, entry)
        new, needs_suggestions = list(own.order_by("number")), self._awaits_sources or has_sources(self.project)
        if self.annotations.role in _STORE_ON_NEW:
            delivering.announce(self.project, self.annotations.role, new)
        if new and needs_suggestions:
            signals.documents_added.send(Batch, project=self.project, batches=new)
        if self.parcels:
            delivering.begin(self.upload, delivering.Arriving(self.annotations.role, sorted(self._touched_batches)))
