"""Turns a concept's semantic types or tree numbers into a label."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from annotator.text.folding import phrase_key
from preannotate.sources.entries import Entry


class TypeTable(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """Which label each type gets, with exceptions. Labels are names, and an empty one means "no suggestion"."""

    types: dict[str, str] = {}  # a semantic type, the start of a tree number, or a file's own label
    concepts: dict[str, str] = {}  # exceptions by concept id
    terms: dict[str, str] = {}  # exceptions by term

    @cached_property
    def _rows(self) -> dict[str, tuple[int, str]]:
        return {name.casefold(): (rank, label) for rank, (name, label) in enumerate(self.types.items())}

    @cached_property
    def _terms(self) -> dict[str, str]:
        return {phrase_key(term): label for term, label in self.terms.items()}

    def exception(self, term: str, concept: str) -> str | None:
        """The label that an exception gives this term, or else this concept. None if neither has one."""
        by_term = self._terms.get(phrase_key(term)) if self.terms else None
        return self.concepts.get(concept) if by_term is None else by_term

    def label(self, entry: Entry) -> str:
        """The entry's label by its types. Each follows its most specific row, and of those rows the first wins."""
        return self.ranked_label((entry.label, *entry.types))[1]

    def ranked_label(self, types: Iterable[str]) -> tuple[int, str]:
        """The deciding row's place in the table, and its label."""
        rows = filter(None, map(self._row, types))
        return min((row for row in rows if row[1]), default=(len(self.types), ""))

    def covers(self, type_name: str) -> bool:
        return self._row(type_name) is not None

    def _row(self, type_name: str) -> tuple[int, str] | None:
        name = type_name.casefold()
        while name not in self._rows and "." in name:
            name = name.rpartition(".")[0]
        is_branch = len(name) == 3 and name[1:].isdigit()  # MeSH's C04 lies under C
        return self._rows.get(name) or (self._rows.get(name[0]) if is_branch else None)
