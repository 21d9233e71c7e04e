"""Each token as a row of hashed features, for the tagger.

A feature is a column of 32-bit hashes, in which 0 means absent. `clues` are the columns that depend on what was known
when the document came. They are kept with it, so the tagger never sees a memory that already held the answer.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from annotator.text.folding import fold
from preannotate.learner.case import Case, family, origin
from preannotate.learner.lexicon import lexicon_of
from preannotate.learner.memory import LEFT, Record
from preannotate.learner.tokens import Place, Tokens, word_key

Hashes = NDArray[np.uint32]
Rows = NDArray[np.int32]

BITS = 17
_GRAMS = 12
_COMMON = 1 << 31  # set in a word's clue when it was seen too often for its other mentions to tell anything


def hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def clues(case: Case, phrases: Mapping[Place, Record], words: Mapping[str, Record]) -> Hashes:
    known = [(place, record, record.likeliest) for place, record in phrases.items() if record.likeliest != LEFT]
    terms = case.terms.items()
    layers = (
        ((place, f"{label}{int(one.share(label) * 3)}{one.count(label) > 1}") for place, one, label in known),
        ((place, label) for place, one, label in known if one.share(label) >= 0.5),
        ((place, " ".join(sorted({*map(family, kinds)}))) for place, kinds in terms),
        ((place, kinds[0]) for place, kinds in terms),
        ((place, kinds[-1]) for place, kinds in terms),
        ((place, " ".join(kinds)) for place, kinds in terms),
        (((first, stop), family(kinds[0])) for (first, stop), kinds in terms if stop - first == 1),
        (((first, stop), origin(span)) for (first, stop, _), span in case.static_at.items()),
    )
    describe = lexicon_of(case.pipeline).describe
    by_word = {key: (*_word_clues(record), *map(hashed, describe(key))) for key, record in words.items()}
    columns = [_longest(layer, len(case.tokens)) for layer in layers]
    return np.array([*columns, *zip(*map(by_word.__getitem__, case.tokens.keys), strict=True)], np.uint32)


def features(tokens: Tokens, known: Hashes) -> Rows:
    """For each token, its rows in the tagger's weights."""
    own = np.array(list(map(_spelling, tokens.words))).T
    word, shape, ending, beginning = own[:4]
    joined = np.array(tokens.joined, np.uint32)
    spacing = joined + 2 * np.append(joined[1:], np.uint32(0)) + 1
    phrase, usual, families, *kinds, static, word_record, word_label, listed, listed_ending, listed_beginning = known

    columns = [*own[:-_GRAMS], spacing, _mix(spacing, shape), _mix(_at(word, -1), _at(word, 1))]
    columns += [phrase + 1, usual + 1, _mix(usual, shape), word_record, _mix(word_label, shape)]
    columns += [_mix(word_label, ending), families, *kinds, static]
    columns += [_mix(families, other) * (families > 0) for other in (word_label, shape, usual)]
    for column in (listed, listed_ending, listed_beginning):
        columns += [column, _mix(column, word_label) * (column > 0)]
    for side in (-1, 1):
        near = _at(word, side)
        columns += [near, _at(word, 2 * side), _at(word, 3 * side), _at(shape, side), _at(shape, 2 * side)]
        columns += [_at(ending, side), _at(beginning, side), _mix(shape, _at(shape, side), spacing)]
        columns += [_mix(near, other) for other in (word, ending, word_label, _at(word, 2 * side))]
        columns += [_at(usual, side) + 1, _mix(_at(usual, side), word), _mix(_at(word_label, 2 * side), near)]
        columns += [_at(word_label, side), _mix(word_label, _at(word_label, side))]
        columns += [_at(listed, side), _at(families, side), _mix(families, _at(families, side)) * (families > 0)]
    prominence = _prominence(tokens)
    columns += [_mix(prominence, word_label), _mix(prominence, shape)]
    columns += list(_definitions(tokens, usual, word_label, families, ending))

    # The columns of one bag share their weights.
    bags = [[column] for column in columns] + [list(own[-_GRAMS:])]
    bags += [_other_contexts(tokens, word, spacing, word_record, side) for side in (-1, 1)]
    table = np.stack([column for bag in bags for column in bag], 1)
    salt = np.array([number for number, bag in enumerate(bags) for _ in bag], np.uint32)
    rows = _mix(table, salt * 40503, np.ones_like(salt)) * np.uint32(2246822519) >> 32 - BITS
    return (rows * (table > 0)).astype(np.int32)


def shape_of(word: str) -> str:
    marks = "".join(
        "X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdigit() else char for char in word
    )
    return re.sub(r"(.)\1{3,}", r"\1\1\1", marks)


@lru_cache(30_000)
def _spelling(word: str) -> Hashes:
    plain, shape = fold(word), shape_of(word)
    parts = ["0" * len(word) if word.isdigit() else word_key(plain), shape, plain[-3:], plain[:5], word]
    parts += [plain[-1:], plain[-2:], plain[-4:], plain[-5:], plain[:2], plain[:3], plain[:4]]
    parts.append(f"{min(len(plain), 14)}{shape[:2]}")
    grams = [plain[at : at + 4] for at in range(len(plain) - 3)][-_GRAMS:]
    return np.array([*map(hashed, parts + grams), *[0] * (_GRAMS - len(grams))], np.uint32)


def _word_clues(record: Record) -> tuple[int, int]:
    """The label that the word mostly stood under: in detail, and in brief."""
    label = record.likeliest
    share = record.share(label) if label else 0
    detailed = hashed(f"{label}{int(share * 3.99)}{_bucket(record.seen)}") & ~_COMMON
    brief = hashed(f"{label}{share > 0.5}{record.seen > 0}")
    return detailed | _COMMON * (record.seen >= 12), brief


def _bucket(count: int) -> int:
    return (count > 0) + (count > 1) + (count > 3) + (count > 8)


def _longest(marks: Iterable[tuple[Place, str]], length: int) -> list[int]:
    """A column with the longest marks that do not overlap, telling their first, inner and last tokens apart."""
    column = [0] * length
    for (first, stop), mark in sorted(marks, key=lambda one: one[0][0] - one[0][1]):
        if not any(column[first:stop]):
            value = hashed(mark) >> 1
            column[first:stop] = [value + 1 + (at == first) + 2 * (at == stop - 1) for at in range(first, stop)]
    return column


def _prominence(tokens: Tokens) -> Hashes:
    """How often the word comes in this text, and whether it is in the first passage, which is often the title."""
    title = tokens.passages[0][1]
    values = {key: 2 * _bucket(len(own)) + (own[0] < title) for key, own in tokens.positions.items()}
    return np.array([values[key] for key in tokens.keys], np.uint32)


def _definitions(tokens: Tokens, *columns: Hashes) -> Hashes:
    """An abbreviation borrows these columns from the last word of its long form."""
    borrowed = np.zeros((len(columns) + 1, len(tokens)), np.uint32)
    for (since, to), mentions in tokens.definitions.values():
        values = np.array([0, *(column[to - 1] for column in columns)], np.uint32)
        for first, stop in mentions:
            for at in range(first, stop):
                borrowed[:, at] = values + (1 + (at == first) + 2 * (at == stop - 1))
        borrowed[0, since:to] = [5 + (at == since) + 2 * (at == to - 1) for at in range(since, to)]
    return borrowed


def _other_contexts(tokens: Tokens, word: Hashes, spacing: Hashes, word_record: Hashes, side: int) -> list[Hashes]:
    """For a rare word, what stands beside its previous and its next mention, looking past a hyphen."""
    beside = np.where(_at(spacing, side) == 4, _at(word, 2 * side), _at(word, side))
    before, after = np.zeros((2, len(tokens)), np.uint32)
    for own in tokens.positions.values():
        if len(own) > 1 and word_record[own[0]] < _COMMON:
            before[own], after[own] = beside[own[-1:] + own[:-1]], beside[own[1:] + own[:1]]
    return [before, after]


def _at(column: Hashes, distance: int) -> Hashes:
    """The value that many tokens further on; 1 beyond the text."""
    moved = np.ones_like(column)
    if distance > 0:
        moved[:-distance] = column[distance:]
    else:
        moved[-distance:] = column[:distance]
    return moved


def _mix(mixed: Hashes, *others: Hashes) -> Hashes:
    for other in others:
        mixed = (mixed ^ (mixed >> 15)) * np.uint32(2654435761) + other
    return mixed
