"""The vocabularies that come with the program."""

import gzip
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from annotator.errors import InputError
from preannotate.presets.declared import declared, shipped_entries
from preannotate.sources.entries import Entry
from preannotate.sources.pubmed.words import word_lists
from preannotate.vocabularies.concept import Concept

if TYPE_CHECKING:
    from preannotate.vocabularies.index import Index

FOLDER = Path(__file__).parent / "data"
STARTER_LISTS = "spc-es"  # the preset whose lists serve any project
_LONGEST_TERM = 60


class Vocabulary(msgspec.Struct, frozen=True, dict=True):
    name: str
    title: str
    label: str  # what its spans are called, unless someone names another label
    credit: str
    licence: str
    language: str = "en"
    starter_list: str = ""  # its file in the preset. Such a list has terms, but no ids

    @property
    def has_ids(self) -> bool:
        return not self.starter_list

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.jsonl.gz"

    @cached_property
    def prefix(self) -> str:
        """What its ids have before the colon."""
        return next((concept.id.partition(":")[0] for concept in self.concepts()), "")

    def concepts(self) -> Iterator[Concept]:
        if self.has_ids:
            with gzip.open(self.path) as lines:
                yield from map(msgspec.json.Decoder(Concept).decode, lines)

    def index(self, folder: Path | None = None) -> "Index":
        from preannotate.vocabularies.index import Index  # it loads numpy, which a page that lists these does not need

        return Index(self._version, self.concepts, folder)

    def entries(self, label: str, only: Iterable[Concept] | None = None) -> Iterator[Entry]:
        """As a dictionary for this label, with only those names that are safe to suggest wherever they stand."""
        if self.starter_list:
            yield from (
                msgspec.structs.replace(one, label=label) for one in shipped_entries(STARTER_LISTS, self.starter_list)
            )
        english = word_lists().english
        for concept in self.concepts() if only is None else only:
            if names := _safe_names(concept, english):
                yield Entry(names, label, concept.id)

    @cached_property
    def _version(self) -> str:
        if not self.has_ids:
            return "empty"
        with self.path.open("rb") as file:
            return f"{self.name}-{file_digest(file, 'sha256').hexdigest()[:12]}"


def _safe_names(concept: Concept, english: frozenset[str]) -> tuple[str, ...]:
    """A heading, and no inverted name, formula, or lesser name that is also an abbreviation or an everyday word."""

    def is_clear(name: str) -> bool:
        return sum(map(str.isalpha, name)) > (5 if name.isalpha() else 2) and name.lower() not in english

    names = [name for name in concept.names if not concept.minor or is_clear(name)]
    names += filter(is_clear, concept.borrowed)
    return tuple(
        name
        for name in names
        if (name == concept.name and not concept.minor) or (", " not in name and len(name) < _LONGEST_TERM)
    )


@cache
def vocabularies() -> dict[str, Vocabulary]:
    """By name."""
    listed = [
        Vocabulary(name, own["title"], own["label"], source["credit"], source["licence"])
        for source in msgspec.toml.decode((FOLDER / "vocabularies.toml").read_bytes()).values()
        for name, own in source["vocabularies"].items()
    ]
    starters = [
        Vocabulary(
            f"es-{Path(one.file).stem}",
            f"{one.name}, in Spanish",
            one.label,
            f"{one.credit}, without ids.",
            "MIT",
            "es",
            one.file,
        )
        for one in declared(STARTER_LISTS).dictionary
    ]
    return {one.name: one for one in listed + starters}


def vocabularies_for(ids: Iterable[str]) -> list[Vocabulary]:
    """Those that may hold some of these ids."""
    prefixes = {one.partition(":")[0] for one in ids}
    return [one for one in vocabularies().values() if one.has_ids and one.prefix in prefixes]


def vocabulary_named(name: str) -> Vocabulary:
    if name not in vocabularies():
        choices = ", ".join(vocabularies())
        raise InputError(f"There is no vocabulary called “{name}”. Choose from: {choices}.", field="vocabulary")
    return vocabularies()[name]
