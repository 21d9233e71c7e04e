"""Pairwise F. An overall figure is the mean over the pairs for which it is defined."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from msgspec import structs

from metrics.measures.bootstrap import MOST_LOTS, Bootstrap, divide, mean_of_defined
from metrics.measures.facts import Facts, Groups, group
from metrics.measures.intervals import Estimate, undefined, wilson
from metrics.measures.matches import PARTIAL_CREDIT, Match

Pair = tuple[int, int]
NO_SHARED_DOCUMENTS = "no shared documents"
NO_SPANS = "no spans in the shared documents"
_MACRO = ""  # no label is called this


class Agreement:
    """F with its interval, from rows with the columns of the table `pairs`.

    `per_document` averages each document's F in the place of pooling the counts (Moreno et al., equation 1).
    Without `intervals`, only the values hold, and they take far less time and memory.
    """

    def __init__(
        self, pairs: Facts, match: Match = "lenient", *, per_document: bool = False, intervals: bool = True
    ) -> None:
        self._facts, self._credit = pairs, PARTIAL_CREDIT[match]
        self._bootstrap = Bootstrap(pairs, MOST_LOTS if intervals else 1)
        cells = pairs.group("first", "second", "label")
        self._exact, self._partial, self._marked = _annotations(pairs, self._bootstrap, cells, per_document)
        cell_pairs = list(zip(pairs.keys(cells, "first"), pairs.keys(cells, "second"), strict=True))
        self.pairs: list[Pair] = sorted(set(cell_pairs))
        self._places = {pair: place for place, pair in enumerate(self.pairs)}
        self._cell_places = np.array([self._places[pair] for pair in cell_pairs], int)
        self._cell_labels = np.array(pairs.keys(cells, "label"), object)
        self.labels: list[str] = sorted(set(self._cell_labels) - {""})
        self._drawn: dict[str | None, tuple[np.ndarray, np.ndarray]] = {}

    def matching(self, match: Match) -> "Agreement":
        """The same counts under another rule, without going over the rows again."""
        other = copy(self)
        other._credit, other._drawn = PARTIAL_CREDIT[match], {}
        return other

    @cached_property
    def documents(self) -> int:
        return self._facts.group("document").size

    def micro(self, pair: Pair | None = None, label: str | None = None) -> Estimate:
        """Counts pooled over the labels, or of one label; for one pair, or the mean over all."""
        return self._mean(self._draws(label), [pair] if pair else self.pairs, lambda: self.annotations(pair, label))

    def among(self, pairs: Sequence[Pair]) -> Estimate:
        """The mean micro F of some of the pairs."""
        return self._mean(self._draws(None), pairs, lambda: max(map(self.annotations, pairs)))

    def macro(self, pair: Pair | None = None) -> Estimate:
        """The mean over the labels that either person used."""
        if _MACRO not in self._drawn:
            micro, lots = self._draws(None)
            totals, labels = np.zeros((2, *micro.shape))
            for scores, _ in map(self._draws, self.labels):
                totals += np.nan_to_num(scores)
                labels += ~np.isnan(scores)
            self._drawn[_MACRO] = divide(totals, labels), lots
        return self._mean(self._drawn[_MACRO], [pair] if pair else self.pairs, lambda: self.annotations(pair))

    def annotations(self, pair: Pair | None = None, label: str | None = None) -> int:
        """The spans of the people compared, each counted once however many colleagues it was compared with."""
        return (self._pair_annotations if pair else self._all_annotations)[pair, label]

    def _draws(self, label: str | None) -> tuple[np.ndarray, np.ndarray]:
        """With a column for each pair: its F in each draw, and whether each lot has anything to add to it."""
        if label not in self._drawn:
            cells = np.flatnonzero(self._cell_labels == label) if label else np.arange(len(self._cell_labels))
            places, starts = np.unique(self._cell_places[cells], return_index=True)
            matched, marked = np.zeros((2, self._bootstrap.lots, len(self.pairs)))
            credited = self._exact[:, cells] + self._credit * self._partial[:, cells]
            matched[:, places] = np.add.reduceat(credited, starts, axis=1)
            marked[:, places] = np.add.reduceat(self._marked[:, cells], starts, axis=1)
            self._drawn[label] = divide(self._bootstrap.draw(matched), self._bootstrap.draw(marked)), marked > 0
        return self._drawn[label]

    def _mean(self, drawn: tuple[np.ndarray, np.ndarray], pairs: Sequence[Pair], n: Callable[[], int]) -> Estimate:
        places = [self._places[pair] for pair in pairs if pair in self._places]
        lots = int(drawn[1][:, places].any(axis=1).sum())
        if not lots:
            return undefined(NO_SPANS if places else NO_SHARED_DOCUMENTS)
        draws = mean_of_defined(drawn[0][:, places])
        if lots > 1 and draws[0] in (0, 1):
            return structs.replace(wilson(float(draws[0]), n()), note=self._bootstrap.note)
        return self._bootstrap.estimate(draws, lots)

    @cached_property
    def _pair_annotations(self) -> Counter[tuple[Pair | None, str | None]]:
        counts: Counter[tuple[Pair | None, str | None]] = Counter()
        sums = self._facts.sums(("first", "second", "label"), "exact", "partial", "only_first", "only_second")
        for (first, second, label), row in sums.items():
            for key in (label, None):
                counts[(first, second), key] += 2 * (row["exact"] + row["partial"]) + row["only_first"]
                counts[(first, second), key] += row["only_second"]
        return counts

    @cached_property
    def _all_annotations(self) -> Counter[tuple[Pair | None, str | None]]:
        by_label = _distinct_annotations(self._facts)
        return Counter({(None, label): n for label, n in by_label.items()} | {(None, None): sum(by_label.values())})


def _distinct_annotations(pairs: Facts) -> dict[str | None, int]:
    """By label. The suggestions and the gold count as one more person."""
    places = pairs.group("document", "label")
    shared = pairs["exact"] + pairs["partial"]
    owned = group(np.tile(places.of_row, 2), np.concatenate([pairs["first"], pairs["second"]]))
    spans = owned.pick(np.concatenate([shared + pairs["only_first"], shared + pairs["only_second"]]))
    labels = places.pick(pairs["label"])[owned.pick(np.tile(places.of_row, 2))]
    return {pairs.words("label")[label]: int(n) for label, n in enumerate(np.bincount(labels, spans)) if n}


def difference(pairs: Facts, conditions: Sequence[str]) -> dict[Match, Estimate]:
    """The micro F of the first condition less that of the second, both from the same draws of the texts."""
    pairs = pairs.where(pairs.has("condition", *conditions))
    bootstrap, cells = Bootstrap(pairs), pairs.group("condition", "first", "second")
    exact, partial, marked = _annotations(pairs, bootstrap, cells)
    sides = [np.array(pairs.keys(cells, "condition"), str) == name for name in conditions]
    lots = min(int(marked[:, side].any(axis=1).sum()) for side in sides)

    def gap(credit: float) -> Estimate:
        if not lots:
            return undefined("it needs shared documents in both conditions")
        scores = divide(bootstrap.draw(exact + credit * partial), bootstrap.draw(marked))
        one, other = (mean_of_defined(scores[:, side]) for side in sides)
        return bootstrap.estimate(one - other, lots)

    return {match: gap(credit) for match, credit in PARTIAL_CREDIT.items()}


def _annotations(pairs: Facts, bootstrap: Bootstrap, cells: Groups, per_document: bool = False) -> list[np.ndarray]:
    """Those matched exactly, those matched partly, and all, by lot and cell. An agreed pair counts 2."""
    exact, partial = 2 * pairs["exact"], 2 * pairs["partial"]
    marked = exact + partial + pairs["only_first"] + pairs["only_second"]
    counts = (values / np.maximum(marked, 1) if per_document else values for values in (exact, partial, marked))
    return bootstrap.by_lot(cells, *counts)
