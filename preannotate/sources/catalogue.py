"""A dictionary as it is stored and browsed: packed in blocks, beside its words, so that a search unpacks little."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from annotator.text.folding import phrase_key
from preannotate.sources.entries import Entry, pack, unpack

BLOCK = 200
MOST_HITS = 1_000
_MOST_CATEGORIES = 300
_HAS_CONCEPT = "#"


class Summary(Struct, frozen=True):
    terms: int = 0
    labels: dict[str, int] = {}  # entries by the label that they name
    categories: dict[str, int] = {}  # the others, by semantic type or main branch

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Summary":
        categories = Counter(
            category
            for entry in entries
            if not entry.label
            for category in {one if one.startswith("SCR") else one.partition(".")[0] for one in entry.categories}
        )
        labels = Counter(entry.label for entry in entries if entry.label)
        return cls(
            sum(len(entry.names) for entry in entries), dict(labels), dict(categories.most_common(_MOST_CATEGORIES))
        )


class Catalogue(Struct, frozen=True, dict=True):
    size: int
    blocks: list[bytes]
    packed_words: bytes

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Catalogue":
        lines = (
            f"|{'|'.join(map(phrase_key, (*entry.names, entry.concept)))}|{_HAS_CONCEPT if entry.concept else ''}\n"
            for entry in entries
        )
        blocks = [pack(entries[start : start + BLOCK], level=1) for start in range(0, len(entries), BLOCK)]
        return cls(len(entries), blocks, zlib.compress("".join(lines).encode(), 1))

    def entries(self) -> list[Entry]:
        return [entry for block in self.blocks for entry in unpack(block)]

    def entry(self, number: int) -> Entry:
        return unpack(self.blocks[number // BLOCK])[number % BLOCK]

    def search(self, query: str, with_concept: bool = False) -> list[tuple[tuple[int, int], int]]:
        """Ranks and numbers of the entries with that name, then with one that starts so, then with such a word."""
        key = phrase_key(query).encode()
        singular = key[:-1] if len(key) > 3 and key.endswith(b"s") else key
        ranks: dict[int, tuple[int, int]] = {}
        patterns = (b"|" + key + b"|", b"|" + singular, b" " + singular) if key else ()
        for kind, pattern in enumerate(patterns):
            for number, length in self._lines_with(pattern, with_concept):
                ranks[number] = min(ranks.get(number, (kind, length)), (kind, length))
                if len(ranks) == MOST_HITS:
                    return [(rank, number) for number, rank in ranks.items()]
        return [(rank, number) for number, rank in ranks.items()]

    @cached_property
    def _words(self) -> bytes:
        return zlib.decompress(self.packed_words)

    def _lines_with(self, pattern: bytes, with_concept: bool) -> Iterator[tuple[int, int]]:
        """Each hit's line, and the length of the name that it is in."""
        words, number, counted = self._words, 0, 0
        for found in re.finditer(re.escape(pattern), words):
            at = found.start()
            number, counted = number + words.count(b"\n", counted, at), at
            if not with_concept or words[words.index(b"\n", at) - 1] == ord(_HAS_CONCEPT):
                yield number, words.index(b"|", at + 1) - words.rindex(b"|", 0, at + 1)
