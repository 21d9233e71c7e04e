"""A project's dictionaries: their entries, and searching them."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from annotator.models import Project, StoredFile
from annotator.text import Label
from annotator.text.folding import phrase_key
from preannotate.models import Setup, SourceKind, StoredSource
from preannotate.presets.declared import shipped_entries, stop_list
from preannotate.sources.catalogue import Catalogue, Summary
from preannotate.sources.dictionary import Labelling
from preannotate.sources.entries import Entry


def labelling_of(project: Project) -> Labelling:
    """How this project labels dictionary entries: by its scheme, type table, language and stop list."""
    table = Setup.objects.get_or_create(project=project)[0].type_table
    return Labelling(project.scheme, table, project.language, stop_list(project.preset))


def content_of(file: StoredFile | None) -> bytes:
    return b"".join(file.read()) if file else b""


def entries_of(source: StoredSource) -> Iterable[Entry]:
    if source.kind == SourceKind.SHIPPED:
        return shipped_entries(source.project.preset, source.key)
    if source.kind == SourceKind.UPLOADED:
        return _stored_catalogue(source.file).entries()
    labels = source.project.scheme.by_reference
    rows = source.project.added_terms.values_list("phrase", "label", "concept")
    return [Entry((phrase,), labels[label].name, concept) for phrase, label, concept in rows]


def summary_of(source: StoredSource) -> Summary:
    if source.kind == SourceKind.SHIPPED:
        return _shipped_summary(source.project.preset, source.key)
    return Summary.of(entries_of(source)) if source.kind == SourceKind.ADDED else source.summary


def has_ids(source: StoredSource) -> bool:
    """Whether some entry of this dictionary has a concept id."""
    if source.kind == SourceKind.SHIPPED:
        return _shipped_has_ids(source.project.preset, source.key)
    return summary_of(source).has_ids


@cache
def _shipped_has_ids(preset: str, file: str) -> bool:
    return any(entry.concept for entry in shipped_entries(preset, file))


def catalogue_of(source: StoredSource) -> Catalogue:
    if source.kind == SourceKind.SHIPPED:
        return _shipped_catalogue(source.project.preset, source.key)
    if source.kind == SourceKind.UPLOADED:
        return _uploaded_catalogue(source.file_id, source.key)
    return Catalogue.of(entries_of(source))


@cache
def _shipped_summary(preset: str, file: str) -> Summary:
    return Summary.of(shipped_entries(preset, file))


@cache
def _shipped_catalogue(preset: str, file: str) -> Catalogue:
    return Catalogue.of(shipped_entries(preset, file))


@lru_cache(16)
def _uploaded_catalogue(file_id: int, digest: str) -> Catalogue:
    return _stored_catalogue(StoredFile.objects.filter(id=file_id).first())


def _stored_catalogue(file: StoredFile | None) -> Catalogue:
    """The catalogue in an upload's file. It is empty if that was deleted a moment ago."""
    content = content_of(file)
    return msgspec.msgpack.decode(content, type=Catalogue) if content else Catalogue.of([])


class Term(NamedTuple):
    """One result of a search in the dictionaries."""

    term: str  # the entry's name that fits the search best
    entry: Entry
    label: Label | None
    source: StoredSource


class Terms:
    """The entries that a search finds, best first, or all of them if there is no query. Only a page is unpacked."""

    def __init__(
        self,
        project: Project,
        query: str = "",
        sources: Iterable[StoredSource] | None = None,
        with_concept: bool = False,
    ) -> None:
        sources = project.sources.filter(enabled=True) if sources is None else sources
        ranked = sorted(sources, key=lambda source: source.rank)
        self._catalogues = [(source, held) for source in ranked if (held := self._catalogue(source, query))]
        self._labelling, self._key = labelling_of(project), phrase_key(query)
        self._hits: Sequence[tuple[object, int, int]] | None = None
        if query.strip():
            self._hits = sorted(
                (rank, place, number)
                for place, (_, catalogue) in enumerate(self._catalogues)
                for rank, number in catalogue.search(query, with_concept)
            )

    def __len__(self) -> int:
        return sum(catalogue.size for _, catalogue in self._catalogues) if self._hits is None else len(self._hits)

    def __getitem__(self, page: slice) -> list[Term]:
        return [self._term(*self._place(at)) for at in range(len(self))[page]]

    def _catalogue(self, source: StoredSource, query: str) -> Catalogue | None:
        return catalogue_of(source) if source.is_dictionary else None

    def _place(self, at: int) -> tuple[int, int]:
        if self._hits is not None:
            return self._hits[at][1:]
        place = 0
        while at >= (size := self._catalogues[place][1].size):
            place, at = place + 1, at - size
        return place, at

    def _term(self, place: int, number: int) -> Term:
        source, catalogue = self._catalogues[place]
        entry = catalogue.entry(number)
        fitting = [name for name in entry.names if self._key and self._key.removesuffix("s") in phrase_key(name)]
        term = min(fitting, key=len, default=entry.names[0])
        return Term(term, entry, self._labelling.label(term, entry), source)
