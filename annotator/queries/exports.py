"""Reads one layer of a project, and writes it as a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.module_loading import import_string

from annotator import concept_names, formats
from annotator.errors import InputError
from annotator.formats import Notices, Splits
from annotator.models import (
    Condition,
    Gold,
    JobState,
    Project,
    StoredDocument,
    StoredFile,
    User,
    Worksheet,
)
from annotator.progress import ProgressCallback, no_progress
from annotator.queries.export_layers import RECORD_LAYERS
from annotator.queries.finding import numbered_batches, yet_to_label
from annotator.queries.people import usernames
from annotator.queries.pseudonyms import pseudonyms
from annotator.queries.ways_picked import ways_picked
from annotator.queries.whole_texts import on_whole_texts
from annotator.queries.windows import windows
from annotator.text import Annotations, Document
from annotator.text.gold_marks import LEFT_OUT, OUTDATED, marked
from annotator.text.pick_marks import with_way


class ExportOptions(msgspec.Struct, frozen=True):
    layer: str = "annotations"
    to: str = "jsonl"
    batches: list[int] = []  # their numbers; all if empty
    whole_texts: bool = False  # put sentences' annotations back on the texts that they were cut from
    pseudonyms: bool = False
    unsettled: bool = False  # also the gold that is undecided or out of date
    splits: str = ""  # such as 80/10/10
    seed: int = 1
    viewer: int | None = None  # the id of the lead who asked for it; a command has none
    yet_to_label: str = ""  # whether to "include" or "leave-out" what would influence that lead's own work


class Export:
    """One export of a project. Making it checks the options, and `write` writes the file."""

    def __init__(self, project: Project, options: ExportOptions) -> None:
        if options.layer in RECORD_LAYERS and (options.to != "jsonl" or options.splits or options.whole_texts):
            raise InputError(f"The {options.layer} is written as one JSON Lines file.", field="to")
        self.project, self.options, self.notices = project, options, Notices()
        self.splits = Splits.parse(options.splits, options.seed) if options.splits else None
        self.file_name = f"{project.slug}-{options.layer}{formats.extension_of(options.to, self.splits)}"
        self.batches = numbered_batches(project, options.batches)
        self.size = sum(batch.size for batch in self.batches)
        self.needs_worker = options.to == "spacy"  # the web process never loads spaCy
        self._left_out = self._withheld()
        self.concept_names = partial(concept_names.names_of, project)
        self.written = 0
        self.progress: ProgressCallback = no_progress

    def _withheld(self) -> set[str]:
        chosen = self.options.yet_to_label
        names = set() if chosen == "include" else spoiled_documents(self.project, self.options, self.options.viewer)
        if names and not chosen:
            noun = self.project.scheme.noun
            cause = f"This file would show you {noun} for documents that you have yet to label ({len(names):,})."
            raise InputError(f"{cause} Say whether to leave them out or include them.", field="yet_to_label")
        self.notices.add("Documents left out, since you have yet to label them", count=len(names))
        return names

    def write(self, out: BinaryIO) -> None:
        if self.options.layer in RECORD_LAYERS:
            for record in import_string(RECORD_LAYERS[self.options.layer])(self.project, self.batches, self._names()):
                if record["document"] not in self._left_out:
                    out.write(msgspec.json.encode(record) + b"\n")
                    self.written += 1
                self.progress(self.written, 0)
        else:
            scheme = self.project.scheme
            formats.write(self.documents(), self.options.to, out, self.notices, scheme, self.splits, self.concept_names)

    def documents(self) -> Iterator[Document]:
        """The layer's documents, with today's label names."""
        found = self._stored_documents()
        documents: Iterable[Document] = (document for _, document in found)
        if self.options.whole_texts:
            documents = on_whole_texts(self.project, found, self.notices)
        for document in documents:
            self.written += 1
            yield document

    def _names(self) -> dict[int, str]:
        if self.options.pseudonyms:
            return pseudonyms(self.project)
        return usernames(self.project)

    def _stored_documents(self) -> Iterator[tuple[int | None, Document]]:
        """Each with the id of its source text."""
        names, named, done = self._names(), self.project.scheme.named, 0
        ways = ways_picked(self.project)
        fields = ("id", "name", "text", "meta", "sections", "source", "offset", "source_text")
        for window in windows(self.batches):
            documents = StoredDocument.objects.filter(window).order_by("batch__number", "position")
            layer = self._layer(window, names)
            for pk, name, text, meta, sections, source, offset, source_text in documents.values_list(*fields):
                for annotator, stored, origin in () if name in self._left_out else layer.get(pk, ()):
                    own = with_way(marked(meta, origin), ways.get(pk, ""))
                    document = Document(name, text, (), own, annotator, sections, source, offset)
                    yield source_text, document.annotated(named(stored))
                done += 1
            self.progress(done, self.size)

    def _layer(self, window: Q, names: dict[int, str]) -> dict[int, list[tuple[str, Annotations, str]]]:
        """For each document: the annotator, the annotations and, for gold, where it came from."""
        documents = StoredDocument.objects.filter(window)
        if self.options.layer == "suggestions":
            rows = documents.values_list("id", "suggestions", "given")
            return {pk: [("", given if own is None else own, "")] for pk, own, given in rows}
        if self.options.layer == "gold":
            return {pk: [("", gold, origin)] for pk, gold, origin in self._gold(documents)}
        work: dict[int, list[tuple[str, Annotations, str]]] = defaultdict(list)
        sheets = Worksheet.objects.final().filter(window).values_list("document", "user", "annotations")
        # By name, so that the same work gives the same file on any installation.
        for pk, user, own in sorted(sheets, key=lambda sheet: names[sheet[1]]):
            work[pk].append((names[user], own, ""))
        return work

    def _gold(self, documents: QuerySet[StoredDocument]) -> Iterator[tuple[int, Annotations, str]]:
        gold: Any = Gold.objects.filter(document__in=documents).with_currency()
        for pk, own, origin, is_current in gold.values_list("pk", "annotations", "origin", "is_current"):
            standing = origin if is_current or origin == Gold.Origin.UNDECIDED else OUTDATED
            if standing in LEFT_OUT and not self.options.unsettled:
                self.notices.add(LEFT_OUT[standing])
            else:
                yield pk, own, standing


def spoiled_documents(project: Project, options: ExportOptions, viewer: int | None) -> set[str]:
    """The names of the documents that this person has yet to label, and of which the export would show too much."""
    if viewer is None:
        return set()
    own = yet_to_label(project, User(id=viewer))
    others = Worksheet.objects.filter(document=OuterRef("document")).exclude(user=viewer)
    shows = {
        "annotations": Exists(others.final()),
        "suggestions": Q(condition=Condition.SCRATCH),
        "gold": Q(document__gold__isnull=False),
    }.get(options.layer, Exists(others.filter(updated_at__isnull=False, imported=False)))
    chosen = set(options.batches)
    rows = own.filter(shows).values_list("document__name", "batch__number")
    return {name for name, batch in rows if not chosen or batch in chosen}


def file_of(project: Project, job_id: int, viewer: User) -> StoredFile:
    """The file of a finished export. Another lead's is refused if it shows what this one has yet to label."""
    job = get_object_or_404(project.jobs, id=job_id, kind="export", state=JobState.DONE)
    options = msgspec.convert(job.payload, ExportOptions)
    if options.viewer != viewer.id and spoiled_documents(project, options, viewer.id):
        cause = f"This file has {project.scheme.noun} for documents that you have yet to label."
        raise InputError(f"{cause} Make a file of your own.")
    return job.files.get(id=job.result["file"])
