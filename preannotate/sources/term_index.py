"""Finds a dictionary's terms in a text.

The text is cut into words where it stands, and only the words are folded, so no offset has to be mapped back.
The loops over every word are built from `map` and `compress`, which run in C.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, count, pairwise
from operator import add

from preannotate.sources import digest
from preannotate.sources.entries import Entry
from preannotate.sources.spelling import spaced, stem

_BETWEEN_DIGITS = re.compile(r"\d-\d")  # 1-2 is not 12


class TermIndex:
    """Costly to build and the same for every scheme, so a worker keeps it."""

    def __init__(self, entries: Sequence[Entry], version: str = "") -> None:
        self.entries = entries
        self.version = version or digest(entries)
        self.labels = {entry.label for entry in entries}
        self._names = [name for entry in entries for name in entry.names]
        self._owners = [entry for entry in entries for _ in entry.names]
        self._first: dict[str, int] = {}  # a name's stems, joined by spaces -> its place in `_names`
        self._later: dict[str, list[int]] = {}  # further names with the same stems
        self._pairs: dict[tuple[str, ...], bool] = {}  # the first two stems -> whether they are a whole name
        self._triples: dict[tuple[str, ...], int] = {}  # the first three -> the most words in such a name
        self._add(enumerate(self._names))
        self._add(
            (place, name.replace("-", ""))
            for place, name in enumerate(self._names)
            if name.count("-") == 1 and not _BETWEEN_DIGITS.search(name)
        )

    def _add(self, names: Iterable[tuple[int, str]]) -> None:
        first, pairs, triples = self._first, self._pairs, self._triples
        for place, name in names:
            stems = (*map(stem, spaced(name).split()),)
            key, length = " ".join(stems), len(stems)
            if first.setdefault(key, place) != place:
                self._later.setdefault(key, []).append(place)
            elif length == 2:
                pairs[stems] = True
            elif length > 2:
                pairs.setdefault(stems[:2], False)
                if triples.get(stems[:3], 0) < length:
                    triples[stems[:3]] = length

    def candidates(self, text: str) -> list[tuple[int, int]]:
        """Where the text has the stems of some term. They may overlap, and their spelling is not checked yet."""
        pieces = spaced(text).split(" ")
        ends = list(compress(map(add, accumulate(map(len, pieces)), count()), pieces))
        words = list(filter(None, pieces))
        stems = (*map(stem, words),)
        known, pairs, triples = self._first, self._pairs, self._triples
        found = [(ends[at] - len(words[at]), ends[at]) for at in compress(count(), map(known.__contains__, stems))]
        for at in compress(count(), map(pairs.__contains__, pairwise(stems))):
            if pairs[stems[at : at + 2]]:
                found.append((ends[at] - len(words[at]), ends[at + 1]))
            if longest := triples.get(stems[at : at + 3]):
                for after in range(at + 3, min(at + longest, len(stems)) + 1):
                    if " ".join(stems[at:after]) in known:
                        found.append((ends[at] - len(words[at]), ends[after - 1]))
        hyphen = text.find("-", 1)
        while hyphen > 0:  # IL-6 for IL6
            at = bisect_left(ends, hyphen)
            if at + 1 < len(words) and ends[at] == hyphen and stem(words[at] + words[at + 1]) in known:
                found.append((hyphen - len(words[at]), ends[at + 1]))
            hyphen = text.find("-", hyphen + 1)
        return found

    def alike(self, phrase: str) -> Iterator[tuple[str, Entry]]:
        """Each name that has the phrase's stems, with its entry."""
        spellings = (
            [phrase] if "-" not in phrase or _BETWEEN_DIGITS.search(phrase) else [phrase, phrase.replace("-", "")]
        )
        for key in (" ".join(map(stem, spaced(spelling).split())) for spelling in spellings):
            if key and key in self._first:
                for place in (self._first[key], *self._later.get(key, ())):
                    yield self._names[place], self._owners[place]
