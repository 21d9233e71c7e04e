from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Max
from django.template.defaultfilters import pluralize
from msgspec import Struct, convert, to_builtins

from annotator import signals
from annotator.actions.importing import delivering
from annotator.actions.importing.options import ImportOptions
from annotator.actions.importing.spans import SpanImport
from annotator.actions.importing.staging import Stage, digest
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.models import Batch, Project, SourceText, StoredDocument, Upload, User
from annotator.models.bulk import insert_rows
from annotator.text import Document

# One transaction's worth: small enough that annotators' saves do not notice it on SQLite.
CHUNK_DOCUMENTS = 1000
CHUNK_CHARACTERS = 500_000

Copies = list[Document]
_CONTENT = ("text", "meta", "sections", "source", "source_text", "offset", "given", "suggestions")
_STORE_ON_NEW = {"annotations": delivering.store_work, "gold": delivering.store_gold}


class Outcome(Struct):
    documents: int  # new ones
    known: int  # those that the project had already
    batches: list[int]  # the numbers of the new ones
    notices: list[str]

    def __str__(self) -> str:
        batches = len(self.batches)
        return f"{self.documents:,} document{pluralize(self.documents)} in {batches:,} batch{pluralize(batches, 'es')}"


class _Stored(NamedTuple):
    id: int
    batch: int
    position: int
    text: str


class _Overtaken(Exception):
    """The project has changed meanwhile, so that what is stored no longer fits it. The import starts again."""


def import_documents(
    project: Project, documents: Iterable[Document], options: ImportOptions, name: str, author: User | None = None
) -> Outcome:
    """For documents that are already read. Their spans carry label names."""
    with closing(Stage(documents, options)) as stage:
        return store(Upload.objects.create(project=project, name=name, author=author), stage, Notices())


def store(
    upload: Upload, stage: Stage, notices: Notices, progress: Callable[[int, int], None] = lambda done, total: None
) -> Outcome:
    """All or nothing. Running it again after a crash starts afresh."""
    discard_hidden(upload)
    while upload.outcome is None:
        storing = _Storing(upload, stage, deepcopy(notices))
        try:
            for chunk in _chunks(stage):
                storing.add(chunk)
                progress(storing.stored + storing.known, len(stage))
            storing.publish()
        except BaseException as error:
            upload.outcome = upload.arriving = None
            _discard(upload, storing.batches, storing.parcels)
            storing.spans.discard_people()
            if not isinstance(error, _Overtaken):
                raise
    delivering.finish(upload)
    return convert(upload.outcome, Outcome)


def discard_hidden(upload: Upload) -> None:
    """Removes what an import that never finished has left."""
    _discard(upload, list(upload.batches.all()), list(upload.parcels.values_list("id", flat=True)))


def _discard(upload: Upload, batches: Sequence[Batch], parcels: Sequence[int]) -> None:
    at_once = max(1, CHUNK_DOCUMENTS // max((batch.size for batch in batches), default=1))
    for start in range(0, len(batches), at_once):
        some = [batch.id for batch in batches[start : start + at_once]]
        Batch.objects.filter(id__in=some, visible=False, upload__outcome=None).delete()
    upload.source_texts.filter(upload__outcome=None, sentences=None).only("id").delete()
    for parcel in parcels:
        upload.parcels.filter(id=parcel, upload__outcome=None).delete()


def _chunks(stage: Stage) -> Iterator[list[Copies]]:
    chunk: list[Copies] = []
    characters = 0
    for copies in stage:
        chunk.append(copies)
        characters += len(copies[0].text)
        if len(chunk) * len(copies) >= CHUNK_DOCUMENTS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


class _Storing:
    def __init__(self, upload: Upload, stage: Stage, notices: Notices) -> None:
        self.upload, self.project, self.stage, self.notices = upload, upload.project, stage, notices
        self.spans = SpanImport(self.project, stage, notices)
        self.batches: list[Batch] = []
        self.parcels: list[int] = []
        self.stored = self.known = 0
        self._batch_ids = set(Batch.objects.of(self.project).values_list("id", flat=True))
        self._known_batches: set[int] = set()
        self._touched_batches: set[int] = set()  # those of them that get spans
        self._awaits_sources = self._has_sources()  # if not, documents are ready at once, and need no job
        self._source_texts: dict[str, SourceText] = {}
        self._for_known: list[delivering.Entry] = []  # of the chunk in hand

    def _has_sources(self) -> bool:
        return any(answer for _, answer in signals.has_sources.send(Project, project=self.project))

    def add(self, chunk: list[Copies]) -> None:
        new = self._new_documents(chunk)
        if self._for_known:
            self.parcels.append(delivering.pack(self.upload, self._for_known).id)
            self._for_known = []
        if new:
            self._store_new(new)

    @transaction.atomic
    def _store_new(self, new: dict[str, Copies]) -> None:
        places = self._next_places(len(new))
        rows = [
            (*place, name, *self._content(copies)) for place, (name, copies) in zip(places, new.items(), strict=True)
        ]
        insert_rows(StoredDocument, ["batch", "position", "name", *_CONTENT], rows)
        if store_spans := _STORE_ON_NEW.get(self.spans.role):
            documents = StoredDocument.objects.filter(batch__in={batch for batch, _ in places}, name__in=list(new))
            found = documents.values_list("id", "batch", "position", "name")
            store_spans([entry for row in found for entry in self.spans.entries(row[:3], new[row[3]])])

    def _new_documents(self, chunk: list[Copies]) -> dict[str, Copies]:
        """A document is known by its id and text. Another text under a used id gets a suffix that its text decides."""
        taken = self._stored_as([copies[0].id for copies in chunk])
        used, new = set(taken), {}
        clashing = []
        for copies in chunk:
            name = copies[0].id
            if name not in used:
                used.add(name)
                new[name] = copies
            elif not self._is_known(taken.get(name), copies):
                clashing.append(name := f"{name}~{digest(copies[0].text)[:6]}")
                new[name] = copies
        taken = self._stored_as(clashing)
        for name in clashing:
            if self._is_known(taken.get(name), new[name]):
                del new[name]
            else:
                self.notices.add("Documents given a longer id, since another text has theirs", name)
        return new

    def _stored_as(self, names: list[str]) -> dict[str, _Stored]:
        # By name alone, so that the database uses that index instead of walking the project.
        named = StoredDocument.objects.filter(name__in=names).values_list("id", "batch")
        ours = StoredDocument.objects.filter(id__in=[pk for pk, batch in named if batch in self._batch_ids])
        return {name: _Stored(*fields) for name, *fields in ours.values_list("name", *_Stored._fields)}

    def _is_known(self, stored: _Stored | None, copies: Copies) -> bool:
        if stored is None or stored.text != copies[0].text:
            return False
        self.known += 1
        self._known_batches.add(stored.batch)
        if entries := list(self.spans.entries(stored[:3], copies)):
            self._touched_batches.add(stored.batch)
            self._for_known += entries
        return True

    def _next_places(self, count: int) -> list[tuple[int, int]]:
        size = self.stage.options.batch_size
        numbers = range(len(self.batches) + 1, (self.stored + count + size - 1) // size + 1)
        added = Batch.objects.bulk_create(
            Batch(project=self.project, upload=self.upload, number=n, size=size) for n in numbers
        )
        self.batches += added
        self._batch_ids.update(batch.id for batch in added)
        places = [
            (self.batches[index // size].id, index % size + 1) for index in range(self.stored, self.stored + count)
        ]
        self.stored += count
        return places

    def _content(self, copies: Copies) -> tuple[Any, ...]:
        document = copies[0]
        source = self._source_text(document.source) if self.stage.options.split else None
        origin = (source.name, source.id) if source else (document.source, None)
        given = self.spans.given(copies)
        suggestions = None if self._awaits_sources else given
        return document.text, document.meta, document.sections, *origin, document.offset, given, suggestions

    def _source_text(self, key: str) -> SourceText:
        if key not in self._source_texts:
            whole = self.stage.source_text(key)
            assert whole is not None
            stored = self.upload.source_texts.create(
                name=whole.id, text=whole.text, meta=whole.meta, sections=whole.sections
            )
            self._source_texts[key] = SourceText(id=stored.id, name=stored.name)  # without the text, to save memory
        return self._source_texts[key]

    def _documents_changed(self) -> bool:
        """Whether a batch has gone that this import counted on, or one has come that uses one of its ids."""
        in_view = set(Batch.objects.of(self.project).values_list("id", flat=True))
        if self._known_batches - in_view - {batch.id for batch in self.batches}:
            return True
        if not (arrived := in_view - self._batch_ids):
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
        if self.spans.is_outdated() or self._documents_changed():
            raise _Overtaken
        self.spans.add_labels_and_people()
        earlier = Batch.objects.filter(project=self.project, upload__outcome__isnull=False)
        last = earlier.aggregate(last=Max("number", default=0))["last"]
        if self.batches:
            own.filter(id=self.batches[-1].id).update(size=(self.stored - 1) % self.stage.options.batch_size + 1)
            own.update(visible=True, number=F("number") + last)
        self.notices.add("Documents that the project already had, which were not added again", count=self.known)
        numbers = [last + batch.number for batch in self.batches]
        self.upload.outcome = to_builtins(Outcome(self.stored, self.known, numbers, self.notices.lines()))
        self.upload.save(update_fields=["outcome"])
        new, needs_suggestions = list(own.order_by("number")), self._awaits_sources or self._has_sources()
        if self.spans.role in _STORE_ON_NEW:
            delivering.announce(self.project, self.spans.role, new)
        if new and needs_suggestions:
            signals.documents_added.send(Batch, project=self.project, batches=new)
        if self.parcels:
            delivering.begin(self.upload, self.spans.role, sorted(self._touched_batches))
