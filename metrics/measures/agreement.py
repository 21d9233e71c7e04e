"""Inter-annotator agreement as pairwise F. An overall figure is the mean over the pairs for which it is defined."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from math import isnan

import numpy as np
from msgspec import structs

from annotator.text.layers import TRAITS, Layer
from metrics.measures.bootstrap import MOST_LOTS, Bootstrap, divide, draw, mean_in_parts
from metrics.measures.comparison import MATCHES
from metrics.measures.facts import Facts, narrow
from metrics.measures.intervals import Estimate, undefined, wilson
from metrics.measures.matches import PARTIAL_CREDIT, MatchCriterion
from metrics.measures.units import unit_columns

Pair = tuple[int, int]
NO_SHARED_DOCUMENTS = "no shared documents"
PAIRS_AT_ONCE = 200  # a pair's draws take 8 kB, and 100 people are 4,950 pairs
_MACRO = ""  # no label is called this
_MARKED = 2


class Agreement:
    """F with its interval, from rows with the columns of the table `pairs`.

    `per_document` averages each document's F in the place of pooling the counts (Moreno et al., equation 1).
    Without `intervals`, only the values hold, and they take far less time and memory. Without `by_label`, only the
    pooled figures can be asked for: a large team's counts take 3 MB a label.
    """

    def __init__(
        self,
        pairs: Facts,
        match: MatchCriterion = "lenient",
        *,
        layer: Layer = "spans",
        per_document: bool = False,
        intervals: bool = True,
        by_label: bool = True,
    ) -> None:
        self._facts, self._credit = pairs, PARTIAL_CREDIT[match]
        self._nothing = f"no {TRAITS[layer].many} in the shared documents"
        self._bootstrap = Bootstrap(pairs, MOST_LOTS if intervals else 1)
        people = pairs.group("first", "second")
        people = people._replace(of_row=narrow(people.of_row))
        self.pairs: list[Pair] = list(zip(pairs.keys(people, "first"), pairs.keys(people, "second"), strict=True))
        self._places = {pair: place for place, pair in enumerate(self.pairs)}
        self.labels: list[str] = [label for label in pairs.distinct("label") if label]
        # By label, and under None for all: the three counts of `counts_of`, by lot and pair.
        self._counts: dict[str | None, np.ndarray] = {}
        total = np.zeros((3, self._bootstrap.lots, people.size))
        for label in self.labels:
            rows = np.flatnonzero(pairs.has("label", label))
            annotations = counts_of(pairs.take(rows), per_document)
            counts = []
            for pooled, own in zip(total, self._bootstrap.by_lot(people, *annotations, rows=rows), strict=True):
                pooled += own
                counts.append(own if per_document else narrow(own))
            if by_label:
                self._counts[label] = np.array(counts)
        self._counts[None] = total if per_document else narrow(total)
        self._drawn: dict[str | None, np.ndarray] = {}
        self._overall: dict[str | None, Estimate] = {}

    def matching(self, match: MatchCriterion, *, intervals: bool = True) -> "Agreement":
        """The same counts under another criterion for a match, without going over the rows again."""
        other = copy(self)
        other._credit, other._drawn, other._overall = PARTIAL_CREDIT[match], {}, {}
        if not intervals:
            other._counts = {label: own.sum(axis=1, keepdims=True) for label, own in self._counts.items()}
        return other

    @cached_property
    def documents(self) -> int:
        return len(self._facts.distinct("document"))

    @cached_property
    def documents_by_pair(self) -> dict[Pair, int]:
        return self._by_pair("document")

    @cached_property
    def units(self) -> int:
        """How many sentences were compared or, where texts are compared whole, how many documents."""
        columns = unit_columns(self._facts)
        return self._facts.group(*columns).size if columns[1:] else self.documents

    @cached_property
    def units_by_pair(self) -> dict[Pair, int]:
        return self._by_pair(*columns) if (columns := unit_columns(self._facts))[1:] else self.documents_by_pair

    def _by_pair(self, *columns: str) -> dict[Pair, int]:
        shared = Counter[Pair]()
        for piece in self._facts.in_pieces():
            sums = piece.one_of_each("first", "second", *columns).sums(("first", "second"))
            shared.update({(first, second): own["rows"] for (first, second), own in sums.items()})
        return {pair: shared[pair] for pair in self.pairs}

    @cached_property
    def f_by_pair(self) -> dict[Pair, float]:
        """Micro F with no interval, of the pairs for which it is defined."""
        exact, partial, marked = self._counts[None].sum(axis=1)
        scores = zip(self.pairs, divide(exact + self._credit * partial, marked).tolist(), strict=True)
        return {pair: f for pair, f in scores if not isnan(f)}

    def micro(self, pair: Pair | None = None, label: str | None = None) -> Estimate:
        """Counts pooled over the labels, or of one label; for one pair, or the mean over all."""
        return self._of(pair, label, lambda: self.annotations(pair, label))

    def among(self, pairs: Sequence[Pair]) -> Estimate:
        """The mean micro F of some of the pairs."""
        return self._mean(pairs, None, lambda: max(map(self.annotations, pairs)))

    def macro(self, pair: Pair | None = None) -> Estimate:
        """The mean over the labels that either person used."""
        return self._of(pair, _MACRO, lambda: self.annotations(pair))

    def annotations(self, pair: Pair | None = None, label: str | None = None) -> int:
        """How many annotations the people compared made, each counted once however many colleagues it met."""
        if pair is None:
            return self._all_annotations[label]
        known = pair in self._places and label in self._counts
        return int(self._counts[label][_MARKED, :, self._places[pair]].sum()) if known else 0

    def _of(self, pair: Pair | None, label: str | None, n: Callable[[], int]) -> Estimate:
        if pair:
            return self._mean([pair], label, n)
        if label not in self._overall:
            self._overall[label] = self._mean(self.pairs, label, n)
        return self._overall[label]

    def _mean(self, pairs: Sequence[Pair], label: str | None, n: Callable[[], int]) -> Estimate:
        places = [self._places[pair] for pair in pairs if pair in self._places]
        counts = self._counts.get(label or None)
        if counts is None or not (lots := int(counts[_MARKED][:, places].any(axis=1).sum())):
            return undefined(self._nothing if places else NO_SHARED_DOCUMENTS)
        draws = mean_in_parts(self._draws(label, part) for part in in_parts(places))
        if lots > 1 and draws[0] in (0, 1):
            return structs.replace(wilson(float(draws[0]), n()), note=self._bootstrap.note)
        return self._bootstrap.estimate(draws, lots)

    def _draws(self, label: str | None, places: list[int]) -> np.ndarray:
        """These pairs' F in each draw. A small team's are kept; a large team's would not fit in memory."""
        if len(self.pairs) > PAIRS_AT_ONCE and self._counts[None].shape[1] > 1:
            return self._draw(label, places)
        if label not in self._drawn:
            self._drawn[label] = self._draw(label, list(range(len(self.pairs))))
        return self._drawn[label][:, places]

    def _draw(self, label: str | None, places: list[int]) -> np.ndarray:
        if label == _MACRO:
            return mean_in_parts(self._draws(each, places)[..., None] for each in self.labels)
        exact, partial, marked = self._counts[label][:, :, places].astype(float)
        return divide(draw(exact + self._credit * partial), draw(marked))

    @cached_property
    def _all_annotations(self) -> Counter[str | None]:
        """By label. The suggestions and the gold count as one more person."""
        by_label, place = Counter[str | None](), (*unit_columns(self._facts), "label")
        for piece in self._facts.in_pieces():
            by_label.update(_annotations_by_label(piece, place))
        by_label[None] = by_label.total()
        return by_label


def _annotations_by_label(pairs: Facts, place: Sequence[str]) -> dict[str | None, int]:
    sides = []
    for person, alone in (("first", "only_first"), ("second", "only_second")):
        own = pairs.one_of_each(*place, person)
        sides.append(own.plus(person=own[person], spans=own["exact"] + own["partial"] + own[alone]))
    owned = Facts.joined((*place, "person", "spans"), sides).one_of_each(*place, "person")
    return {label: sums["spans"] for (label,), sums in owned.sums(("label",), "spans").items()}


def in_parts(places: list[int]) -> Iterator[list[int]]:
    return (places[start : start + PAIRS_AT_ONCE] for start in range(0, len(places), PAIRS_AT_ONCE))


def on_shared_ends(shared_ends: Facts, match: MatchCriterion) -> Facts:
    """The rows of the table `shared_ends` that hold under this criterion, for an Agreement."""
    return shared_ends.where(match="strict" if match == "strict" else "lenient")


def in_one_label(matches: Facts, label: str) -> Facts:
    """Rows of matches, emptied of the other labels. A document stays shared though nobody used this label in it."""
    return matches.blanked(~matches.has("label", label), *MATCHES)


def counts_of(pairs: Facts, per_document: bool = False) -> Iterator[np.ndarray]:
    """The three counts that F is made of, for each row: annotations matched exactly, matched partly, and all.

    Two that match count 2. With `per_document`, they are shares of the row's total.
    """
    exact, partial = 2 * pairs["exact"], 2 * pairs["partial"]
    marked = exact + partial + pairs["only_first"] + pairs["only_second"]
    return (values / np.maximum(marked, 1) if per_document else values for values in (exact, partial, marked))
