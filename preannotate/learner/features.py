"""Feature templates: each token's spelling and what the providers say of it, combined with its neighbours'.

A feature is a column of 32-bit hashes, with a value for each token, in which 0 means absent.
"""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotator.text.folding import fold
from preannotate.learner.providers import COMMON, Hashes, bucket, by_name
from preannotate.learner.tokens import Tokens, hashed, word_key

Rows = NDArray[np.int32]  # for each token, the rows of the tagger's weights that its features hash to

BITS = 17
_TOKENS_AT_ONCE = 10_000  # so that a long text's table is not held several times over
_GRAMS = 12  # a word's last so many groups of four letters are features
_LONG_RUN = re.compile(r"(?<=(.))(?<=\1\1\1)\1+")  # what follows its first three
_BEYOND, _MIXER, _SHIFT = np.ones(3, np.uint32), np.array(2654435761, np.uint32), np.array(15, np.uint32)


def feature_rows(tokens: Tokens, provided: Hashes) -> Rows:
    """The tagger's input. A feature's place among the columns salts its hash, so new ones go last."""
    spelling = np.frombuffer(b"".join(map(_spelling, tokens.words)), np.uint32).reshape(len(tokens), -1).T.copy()
    word, shape, ending, beginning = spelling[:4]
    joined = np.array(tokens.joined, np.uint32)
    spacing = joined + 2 * np.append(joined[1:], np.uint32(0)) + 1  # 1 to 4: joined to neither side, or to both
    named = by_name(provided)
    phrase, usual = named.pop("phrase_record"), named.pop("phrase_label")
    word_record, word_label = named.pop("word_record"), named.pop("word_label")
    families, static = named.pop("term_families"), named.pop("static_source")
    kinds = [named.pop(name) for name in ("term_first_kind", "term_last_kind", "term_kinds", "one_word_term_family")]
    listed, *listed_affixes = (named.pop(name) for name in ("listed_word", "listed_ending", "listed_beginning"))

    columns = [*spelling[:-_GRAMS], spacing, _mix(spacing, shape), _mix(_at(word, -1), _at(word, 1))]
    columns += [phrase + 1, usual + 1, _mix(usual, shape), word_record, _mix(word_label, shape)]
    columns += [_mix(word_label, ending), families, *kinds, static]
    columns += [_mix(families, other) * (families > 0) for other in (word_label, shape, usual)]
    for column in (listed, *listed_affixes):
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
    bags = [[column] for column in columns] + [list(spelling[-_GRAMS:])]
    repeats = _repeats(tokens, word_record)
    bags += [_other_contexts(repeats, word, spacing, side) for side in (-1, 1)]
    bags += [[column] for column in named.values()]  # a provided column that no template takes stands by itself
    table = np.array([column for bag in bags for column in bag]).T
    salt = np.array([number for number, bag in enumerate(bags) for _ in bag], np.uint32)
    rows = np.empty(table.shape, np.int32)
    for at in range(0, len(table), _TOKENS_AT_ONCE):
        some = table[at : at + _TOKENS_AT_ONCE].copy()
        hashes = _mix(some, salt * 40503, np.ones_like(salt)) * np.uint32(2246822519) >> 32 - BITS
        rows[at : at + _TOKENS_AT_ONCE] = hashes * (some > 0)
    return rows


@lru_cache(10_000)
def shape_of(word: str) -> str:
    """Capitals as X, other letters as x and digits as d, with long runs cut to three."""
    return _LONG_RUN.sub("", "".join(map(_mark, word)))


@lru_cache(5_000)
def _mark(char: str) -> str:
    return "X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdigit() else char


@lru_cache(30_000)
def _spelling(word: str) -> bytes:
    """The word's key, shape, ending and beginning; then other affixes and its length; then its letter groups."""
    plain, shape = fold(word), shape_of(word)
    parts = ["0" * len(word) if word.isdigit() else word_key(plain), shape, plain[-3:], plain[:5], word]
    parts += [plain[-1:], plain[-2:], plain[-4:], plain[-5:], plain[:2], plain[:3], plain[:4]]
    parts.append(f"{min(len(plain), 14)}{shape[:2]}")
    grams = [plain[at : at + 4] for at in range(len(plain) - 3)][-_GRAMS:]
    return np.array([*map(hashed, parts + grams), *[0] * (_GRAMS - len(grams))], np.uint32).tobytes()


def _prominence(tokens: Tokens) -> Hashes:
    """How often the word comes in this text, and whether it is in the first passage, which is often the title."""
    title = tokens.passages[0][1]
    values = [2 * bucket(len(own)) + (own[0] < title) for own in tokens.positions.values()]
    return np.array(values, np.uint32)[tokens.key_numbers]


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


def _repeats(tokens: Tokens, word_record: Hashes) -> NDArray[np.intp]:
    """Two rows: each mention of a rare word that comes again, and its previous one, which for the first is the last."""
    repeated = [own for own in tokens.positions.values() if len(own) > 1 and word_record[own[0]] < COMMON]
    return np.array([(at, own[nth - 1]) for own in repeated for nth, at in enumerate(own)], np.intp).reshape(-1, 2).T


def _other_contexts(repeats: NDArray[np.intp], word: Hashes, spacing: Hashes, side: int) -> list[Hashes]:
    """For a rare word, what stands beside its previous and its next mention, looking past a hyphen."""
    beside = np.where(_at(spacing, side) == 4, _at(word, 2 * side), _at(word, side))
    before, after = np.zeros((2, len(word)), np.uint32)
    mentions, previous = repeats
    before[mentions], after[previous] = beside[previous], beside[mentions]
    return [before, after]


def _at(column: Hashes, distance: int) -> Hashes:
    """The value that many tokens further on; 1 beyond the text."""
    if distance > 0:
        return np.concatenate([column, _BEYOND[:distance]])[distance:]
    return np.concatenate([_BEYOND[:-distance], column])[:distance]


def _mix(mixed: Hashes, *others: Hashes) -> Hashes:
    """The conjunction of features: one hash for each combination of their values."""
    for other in others:
        mixed = (mixed ^ (mixed >> _SHIFT)) * _MIXER + other
    return mixed
