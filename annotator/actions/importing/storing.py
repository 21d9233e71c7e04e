import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from typing import Any

from django.db import transaction
from django.db.models import F, Max
from django.template.defaultfilters import pluralize
from msgspec import Struct, json, to_builtins

from annotator import signals
from annotator.actions.importing.options import ImportOptions
from annotator.actions.importing.spans import Placed, SpanImport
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


class Outcome(Struct):
    documents: int  # new ones
    known: int  # those that the project had already
    batches: list[int]  # the numbers of the new ones
    notices: list[str]

    def __str__(self) -> str:
        batches = len(self.batches)
        return f"{self.documents:,} document{pluralize(self.documents)} in {batches:,} batch{pluralize(batches, 'es')}"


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
    while True:
        storing = _Storing(upload, stage, deepcopy(notices))
        try:
            for chunk in _chunks(stage):
                storing.add(chunk)
                progress(storing.stored + storing.known, len(stage))
            return storing.publish()
        except BaseException as error:
            _discard(upload, storing.batches)
            storing.spans.discard_people()
            if not isinstance(error, _Overtaken):
                raise


def discard_hidden(upload: Upload) -> None:
    """Removes what an import that never finished has left."""
    _discard(upload, list(upload.batches.all()))


def _discard(upload: Upload, batches: Sequence[Batch]) -> None:
    at_once = max(1, CHUNK_DOCUMENTS // max((batch.size for batch in batches), default=1))
    for start in range(0, len(batches), at_once):
        some = [batch.id for batch in batches[start : start + at_once]]
        Batch.objects.filter(id__in=some, visible=False, upload__outcome=None).delete()
    upload.source_texts.filter(upload__outcome=None, sentences=None).only("id").delete()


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
        self.stored = self.known = 0
        self._batch_ids = set(Batch.objects.of(self.project).values_list("id", flat=True))
        self._known_batches: set[int] = set()
        self._awaits_sources = self._has_sources()  # if not, documents are ready at once, and need no job
        self._source_texts: dict[str, SourceText] = {}
        # These documents are in view, so their spans wait for the publishing: packed, which takes far less memory.
        self._for_known: list[bytes] = []

    def _has_sources(self) -> bool:
        return any(answer for _, answer in signals.has_sources.send(Project, project=self.project))

    def add(self, chunk: list[Copies]) -> None:
        new = self._new_documents(chunk)
        with transaction.atomic():
            places = self._next_places(len(new))
            rows = [
                (*place, name, *self._content(copies))
                for place, (name, copies) in zip(places, new.items(), strict=True)
            ]
            insert_rows(StoredDocument, ["batch", "position", "name", *_CONTENT], rows)
            if new and self.spans.needs_ids:
                documents = StoredDocument.objects.filter(batch__in={batch for batch, _ in places}, name__in=list(new))
                found = documents.values_list("name", "id", "batch", "position")
                self.spans.store([Placed(pk, batch, position, new[name]) for name, pk, batch, position in found])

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

    def _stored_as(self, names: list[str]) -> dict[str, StoredDocument]:
        # By name alone, so that the database uses that index instead of walking the project.
        named = StoredDocument.objects.filter(name__in=names).values_list("id", "batch")
        ours = StoredDocument.objects.filter(id__in=[pk for pk, batch in named if batch in self._batch_ids])
        return {document.name: document for document in ours.only("name", "text", "batch", "position")}

    def _is_known(self, stored: StoredDocument | None, copies: Copies) -> bool:
        if stored is None or stored.text != copies[0].text:
            return False
        self.known += 1
        self._known_batches.add(stored.batch_id)
        if self.spans.needs_ids or any(copy.spans for copy in copies):
            placed = Placed(stored.id, stored.batch_id, stored.position, copies)
            self._for_known.append(zlib.compress(json.encode(placed), 1))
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
    def publish(self) -> Outcome:
        self.project.lock()
        own = Batch.objects.filter(upload=self.upload)
        if own.filter(visible=False).count() != len(self.batches) or own.filter(visible=True).exists():
            raise InputError("This upload is being imported twice at once. Look at the batches before you try again.")
        if self.spans.is_outdated() or self._documents_changed():
            raise _Overtaken
        self.spans.add_labels_and_people()
        touched = self.spans.store_for_known(
            json.decode(zlib.decompress(packed), type=Placed) for packed in self._for_known
        )
        last = (
            Batch.objects.filter(project=self.project, upload__outcome__isnull=False).aggregate(Max("number"))[
                "number__max"
            ]
            or 0
        )
        if self.batches:
            own.filter(id=self.batches[-1].id).update(size=(self.stored - 1) % self.stage.options.batch_size + 1)
            own.update(visible=True, number=F("number") + last)
        self.notices.add("Documents that the project already had, which were not added again", count=self.known)
        outcome = Outcome(
            self.stored, self.known, [last + batch.number for batch in self.batches], self.notices.lines()
        )
        self.upload.outcome = to_builtins(outcome)
        self.upload.save(update_fields=["outcome"])
        new = list(own.order_by("number"))
        self.spans.announce(new, touched)
        unready = new if self._awaits_sources or self._has_sources() else []
        if to_suggest := unready + (touched if self.stage.options.spans_as == "suggestions" else []):
            signals.documents_added.send(Batch, project=self.project, batches=to_suggest)
        return outcome
