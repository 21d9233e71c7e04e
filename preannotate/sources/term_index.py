"""Finds a dictionary's terms by their stems, whatever their labels."""

import re
from collections.abc import Iterable, Iterator, Sequence

from preannotate.sources import digest
from preannotate.sources.entries import Entry

_BETWEEN_DIGITS = re.compile(r"\d-\d")  # 1-2 is not 12


class TermIndex:
    """A dictionary's names, ready to be found. It is costly to build and fits every scheme, so a worker keeps it."""

    def __init__(self, given: Iterable[Entry]) -> None:
        from preannotate.sources.phrase_table import PhraseTable

        self.entries = entries = list(given)
        self.version = digest(entries)
        self.labels = {entry.label for entry in entries}
        self._names = [name for entry in entries for name in entry.names]
        self._owners = [entry for entry in entries for _ in entry.names]
        closing = [place for place, name in enumerate(self._names) if "-" in name and _may_close_up(name)]
        self._table = PhraseTable(self._names + [self._names[place].replace("-", "") for place in closing])
        self._names += [self._names[place] for place in closing]
        self._owners += [self._owners[place] for place in closing]

    def candidates(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """Where each text has the stems of some term. Places may overlap, and their spelling is not checked yet."""
        return self._table.find(texts)

    def alike(self, phrase: str) -> Iterator[tuple[str, Entry]]:
        """Each name that has the phrase's stems, with its entry."""
        for spelling in (phrase, phrase.replace("-", "")) if _may_close_up(phrase) else (phrase,):
            for place in self._table.alike(spelling):
                yield self._names[place], self._owners[place]


def _may_close_up(phrase: str) -> bool:
    return phrase.count("-") == 1 and not _BETWEEN_DIGITS.search(phrase)
