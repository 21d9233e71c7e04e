"""Writes a vocabulary's index: one SQLite file, which never changes afterwards.

Near names are found by the cosine of their letter trigrams, each weighted by its rarity. FTS5's trigram tokenizer
finds only exact substrings, so the lists of each trigram's names are kept as arrays, for numpy to add up.
"""

import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotator.chunks import chunked
from preannotate.vocabularies.concept import Concept
from preannotate.vocabularies.names import closed, words_of

FORMAT = 2  # raise it with any change here or to `words_of`
NUMBER, LENGTH = np.dtype("<u4"), np.dtype("<f4")
_STEP = 5_000  # concepts
_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE concepts (id TEXT PRIMARY KEY, packed BLOB);
    CREATE TABLE names (number INTEGER PRIMARY KEY, concept INTEGER, place INTEGER, words TEXT);
    CREATE TABLE spellings (closed TEXT, name INTEGER, PRIMARY KEY (closed, name)) WITHOUT ROWID;
    CREATE TABLE words (word TEXT PRIMARY KEY, rarity REAL) WITHOUT ROWID;
    CREATE TABLE trigrams (code INTEGER PRIMARY KEY, names BLOB);
    CREATE TABLE lengths (of_names BLOB);
"""


def trigrams(phrases: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The code of each trigram inside or at the edge of a word, and the number of the phrase that has it."""
    letters = np.frombuffer("\n".join(phrases).encode("utf-32-le"), "<u4").astype(np.int64)
    first, middle, last = letters[:-2], letters[1:-1], letters[2:]
    kept = (middle > ord(" ")) & (first != ord("\n")) & (last != ord("\n"))
    return (first << 42 | middle << 21 | last)[kept], np.cumsum(first == ord("\n"))[kept]


def rarity(count: int, among: int) -> float:
    return math.log(1 + among / count)


def write_index(concepts: Iterable[Concept], path: Path) -> None:
    lists: dict[int, list[NDArray[np.uint32]]] = {}
    word_counts, size, total = Counter[str](), 0, 0
    with closing(sqlite3.connect(path)) as file, file:
        file.executescript(_TABLES)
        for step in chunked(enumerate(concepts), _STEP):
            rows = ((number, one.id, msgspec.msgpack.encode(one)) for number, one in step)
            file.executemany("INSERT INTO concepts (rowid, id, packed) VALUES (?, ?, ?)", rows)
            names: list[tuple[int, int, int, str]] = []
            spellings: list[tuple[str, int]] = []
            for number, concept in step:
                own: set[str] = set()
                for place, words, ways in _distinct_names(concept):
                    spellings += [(way, size + len(names)) for way in ways]
                    names.append((size + len(names), number, place, " ".join(words)))
                    own.update(words)
                word_counts.update(own)
            file.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", names)
            file.executemany("INSERT INTO spellings VALUES (?, ?)", sorted(spellings))
            for code, numbers in _by_trigram([f" {words} " for *_, words in names], size):
                lists.setdefault(code, []).append(numbers)
            size, total = size + len(names), total + len(step)
        rarities = ((word, rarity(count, total)) for word, count in sorted(word_counts.items()))
        file.executemany("INSERT INTO words VALUES (?, ?)", rarities)
        squares = np.zeros(size)
        for code in sorted(lists):
            numbers = np.concatenate(lists.pop(code), dtype=NUMBER)
            squares[numbers] += rarity(len(numbers), size) ** 2
            file.execute("INSERT INTO trigrams VALUES (?, ?)", (code, numbers.tobytes()))
        file.execute("INSERT INTO lengths VALUES (?)", (np.sqrt(squares).astype(LENGTH).tobytes(),))


def _distinct_names(concept: Concept) -> Iterable[tuple[int, tuple[str, ...], set[str]]]:
    """Names of the same words are one: its place among the concept's names, its words, and each order of them."""
    found: dict[tuple[str, ...], tuple[int, tuple[str, ...], set[str]]] = {}
    for place, name in enumerate(concept.names + concept.borrowed):
        if words := words_of(name):
            found.setdefault(tuple(sorted(words)), (place, words, set()))[2].add(closed(words))
    return found.values()


def _by_trigram(phrases: Sequence[str], first_number: int) -> Iterator[tuple[int, NDArray[np.uint32]]]:
    codes, owners = trigrams(phrases)
    order = np.argsort(codes, kind="stable")
    codes, owners = codes[order], owners[order]
    new = (np.diff(codes, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
    codes, numbers = codes[new], (owners[new] + first_number).astype(NUMBER)
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    return zip(codes[starts].tolist(), np.split(numbers, starts[1:]), strict=False)
