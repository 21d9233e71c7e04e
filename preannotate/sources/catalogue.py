"""A dictionary as it is stored and browsed: packed in blocks, beside its words, so that a search unpacks little."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct, field

from annotator.chunks import chunked
from annotator.text.folding import phrase_key
from annotator.text.scripts import has_other_scripts
from preannotate.sources.entries import Entry, pack, unpack

BLOCK = 200
MOST_HITS = 1_000
_MOST_TYPES = 300
_HAS_CONCEPT = "#"


class Summary(Struct, frozen=True):
    """How many terms a dictionary has, and of which labels and types."""

    terms: int = 0
    labels: dict[str, int] = {}  # entries by the label that they name
    # The others, by semantic type or main branch. Stored summaries have them under this other name.
    types: dict[str, int] = field(default_factory=dict, name="categories")
    has_ids: bool = True  # those that earlier releases stored do not say

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Summary":
        terms, labels, types = 0, Counter[str](), Counter[str]()
        has_ids = False
        for entry in entries:
            terms, has_ids = terms + len(entry.names), has_ids or bool(entry.concept)
            if entry.label:
                labels[entry.label] += 1
            else:
                for main in {one if one.startswith("SCR") else one.partition(".")[0] for one in entry.types}:
                    types[main] += 1
        return cls(terms, dict(labels), dict(types.most_common(_MOST_TYPES)), has_ids)


class Catalogue(Struct, frozen=True, dict=True):
    """A dictionary's entries, compressed in blocks, with a line of each one's names to search in."""

    size: int
    blocks: list[bytes]
    packed_words: bytes
    knows_scripts: bool = False  # those that 0.1.0 and 0.2.0 stored cut and folded all scripts like the Latin one

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Catalogue":
        size, blocks, words = 0, [], []
        for block in chunked(entries, BLOCK):
            size += len(block)
            blocks.append(pack(block, level=1))
            words.append("".join(map(_line, block)).encode())
        return cls(size, blocks, zlib.compress(b"".join(words), 1), knows_scripts=True)

    def entries(self) -> list[Entry]:
        return [entry for block in self.blocks for entry in unpack(block)]

    def entry(self, number: int) -> Entry:
        return unpack(self.blocks[number // BLOCK])[number % BLOCK]

    def search(self, query: str, with_concept: bool = False) -> list[tuple[tuple[int, int], int]]:
        """The entries that fit the query, each as its rank and its number.

        The lowest ranks have that name, the next one that starts so, and the last one with such a word.
        """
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
        words = zlib.decompress(self.packed_words)
        if self.knows_scripts or not has_other_scripts(words.decode()):
            return words
        return "".join(_line(entry) for block in self.blocks for entry in unpack(block)).encode()

    def _lines_with(self, pattern: bytes, with_concept: bool) -> Iterator[tuple[int, int]]:
        """Each hit's line, and the length of the name that it is in."""
        words, number, counted = self._words, 0, 0
        for found in re.finditer(re.escape(pattern), words):
            at = found.start()
            number, counted = number + words.count(b"\n", counted, at), at
            if not with_concept or words[words.index(b"\n", at) - 1] == ord(_HAS_CONCEPT):
                yield number, words.index(b"|", at + 1) - words.rindex(b"|", 0, at + 1)


def _line(entry: Entry) -> str:
    return f"|{'|'.join(map(phrase_key, (*entry.names, entry.concept)))}|{_HAS_CONCEPT if entry.concept else ''}\n"
