"""What the background says about one text."""

from functools import cached_property
from itertools import count, repeat

import numpy as np
from numpy.typing import NDArray

from preannotate.learner.background.quantities import SORTS, find_quantities
from preannotate.learner.background.spelling import gram_slots, stem
from preannotate.learner.background.table import Table, table
from preannotate.learner.dense import ONE, Codes, Floats, encoded
from preannotate.learner.tokens import Place, Tokens, hashed

HYPHENS = frozenset("-‐‑–")
SHORTEST_SPELLED = 4  # letters; a shorter word's spelling tells nothing
MOST_KEPT = 30_000  # stems
_DESCRIBED = 3  # the columns of `describe`
_MANY = 10  # the binary logarithm of the number of terms at which a word counts as common


def term_words(tokens: Tokens) -> list[int]:
    """The tokens by which terms are matched. People differ in their hyphens, so those are passed over."""
    return [at for at, word in enumerate(tokens.words) if word not in HYPHENS]


class Reading:
    """Each distinct word is looked up once, and all of them together."""

    def __init__(self, tokens: Tokens, own: Table | None = None) -> None:
        """A model brings its `own` table."""
        self._tokens, self._table = tokens, own or table()
        self._families = [*self._table.families.tolist(), *SORTS]
        numbers = dict(zip(dict.fromkeys(tokens.words), count()))
        self._stem_of = np.fromiter(map(numbers.__getitem__, tokens.words), np.intp, len(tokens))
        self._stems = list(map(stem, numbers))  # of the distinct words

    @cached_property
    def terms(self) -> dict[Place, list[str]]:
        """Every listed term, with its families and kinds."""
        found: dict[Place, list[str]] = {}
        for first, stop, family, kind in self._found:
            found.setdefault((first, stop), []).extend([family, f"{family}\t{kind}"])
        return found

    def describe(self) -> NDArray[np.uint32]:
        """Three columns: the sort of terms that hold each word, that it is spelled like, and that end in it."""
        return self._by_stem[self._stem_of, -_DESCRIBED:].T.astype(np.uint32)

    def vectors(self) -> Codes:
        """For each token: all that is known of its word, the terms that it lies in, and the same of its long form."""
        of_words, spelled = (
            encoded(self._by_stem[:, :-_DESCRIBED]).take(self._stem_of, 0),
            2 * len(self._table.families),
        )
        in_term = np.zeros((len(of_words), 3, len(self._families)), np.int8)  # anywhere, first and last
        for first, stop, name in {found[:3] for found in self._found}:
            family = self._families.index(name)
            in_term[first:stop, 0, family] = in_term[first, 1, family] = in_term[stop - 1, 2, family] = ONE
        own = np.hstack([of_words, in_term.reshape(len(of_words), -1)])
        lent = np.hstack([of_words[:, spelled : spelled + self._table.gram_weights.shape[1]], in_term[:, 2]])
        borrowed = np.zeros_like(lent)
        for (_, long_stop), mentions in self._tokens.definitions.values():
            for first, stop in mentions:
                borrowed[first:stop] = lent[long_stop - 1]
        return np.hstack([own, borrowed])

    @cached_property
    def _found(self) -> list[tuple[int, int, str, str]]:
        """The first token, stop token, family and kind of each term and quantity."""
        places = term_words(self._tokens)
        stems = np.array(list(map(hashed, self._stems)), np.uint64)[self._stem_of[places]]
        names, terms = self._table.kind_names, self._table.find_terms(stems)
        listed = [(places[first], places[stop - 1] + 1, *names[kind]) for first, stop, kind in terms]
        quantities = find_quantities(self._tokens.text)
        return listed + [(*self._tokens.place(start, end), sort, sort) for start, end, sort in quantities]

    @cached_property
    def _by_stem(self) -> Floats:
        """For each distinct word, its stem's row of `_of_stems`. Most stems were in an earlier text."""
        kept = self._table.described
        rows = dict(zip(self._stems, map(kept.get, self._stems, repeat(b"")), strict=True))
        if new := [own for own, row in rows.items() if not row]:
            found = dict(zip(new, map(np.ndarray.tobytes, _of_stems(new, self._table)), strict=True))
            if len(kept) > MOST_KEPT:
                kept.clear()
            kept.update(found)
            rows.update(found)
        by_stem = np.frombuffer(b"".join(map(rows.__getitem__, self._stems)), np.float32)
        return by_stem.reshape(len(self._stems), -1)


def _of_stems(stems: list[str], own: Table) -> Floats:
    """By stem: its shares of terms and of their endings, what it is spelled like, its standing, and `describe`."""
    rows, is_listed = own.find_words(list(map(hashed, stems)))
    known = is_listed[:, None].astype(np.float32)
    in_terms, ending_terms = (shares[rows] * known / 255 for shares in (own.in_terms, own.ending_terms))
    spelled, standing = _spelled_like(stems, own), own.standing[rows] * known / np.array([_MANY, 1], np.float32)
    often = np.minimum(np.rint(standing[:, 0] * _MANY) // 2, 2)
    described = [_likeliest(in_terms, often), _likeliest(spelled, 0), _likeliest(ending_terms, often)]
    return np.hstack([in_terms, ending_terms, spelled, standing, np.array(described, np.float32).T])


def _spelled_like(stems: list[str], own: Table) -> Floats:
    probabilities = np.zeros((len(stems), own.gram_weights.shape[1]), np.float32)
    if words := [at for at, word in enumerate(stems) if len(word) >= SHORTEST_SPELLED and word.isalpha()]:
        slots = [gram_slots(stems[at]) for at in words]
        starts = np.cumsum([0, *map(len, slots[:-1])])
        scores = np.add.reduceat(own.gram_weights[np.concatenate(slots)].astype(np.float32), starts)
        odds = np.exp(scores - scores.max(1, keepdims=True))
        probabilities[words] = odds / odds.sum(1, keepdims=True)
    return probabilities


def _likeliest(shares: Floats, often: Floats | int) -> NDArray[np.uint32]:
    """For each row, one number for its largest column, how clearly so and how often; or 0, if all are 0."""
    largest = shares.max(1)
    numbers: NDArray[np.uint32] = (100 * (shares.argmax(1) + 1) + 10 * (largest * 2.5 // 1) + often).astype(np.uint32)
    return numbers * (largest > 0)
