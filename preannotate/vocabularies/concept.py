"""A concept of a vocabulary, with its names and parents."""

from collections.abc import Iterable

from msgspec import Struct

from annotator.text.concepts import canonical
from preannotate.sources.entries import Entry, usable


class Concept(Struct, frozen=True, array_like=True, gc=False):
    id: str
    names: tuple[str, ...]  # the preferred one, then the vocabulary's own synonyms
    borrowed: tuple[str, ...] = ()  # names from another source, or derived: less certain
    parents: tuple[str, ...] = ()  # ids
    minor: bool = False  # one of MeSH's supplementary concepts, which are many and rarely meant

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def synonyms(self) -> tuple[str, ...]:
        return self.names[1:] + self.borrowed


def concepts_of(entries: Iterable[Entry]) -> list[Concept]:
    """The entries that have an id, as one concept for each id. MeSH's tree numbers give the parents."""
    names: dict[str, list[str]] = {}
    types: dict[str, list[str]] = {}
    for entry in entries:
        if (id := canonical(entry.concept)) and usable(entry.names):
            names.setdefault(id, []).extend(entry.names)
            types.setdefault(id, []).extend(entry.types)
    owners = {number: id for id, numbers in types.items() for number in numbers}

    def concept(id: str) -> Concept:
        above = (owners.get(number.rpartition(".")[0]) for number in types[id])
        parents = tuple(dict.fromkeys(parent for parent in above if parent and parent != id))
        return Concept(id, usable(names[id]), (), parents, any(one.startswith("SCR") for one in types[id]))

    return list(map(concept, names))
