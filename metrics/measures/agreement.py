"""Pairwise F. An overall figure is the mean over the pairs for which it is defined."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from msgspec import structs

from metrics.measures.bootstrap import Bootstrap, divide, mean_of_defined
from metrics.measures.facts import Facts, Groups, group
from metrics.measures.intervals import Estimate, undefined, wilson
from metrics.measures.matches import PARTIAL_CREDIT, Match

Pair = tuple[int, int]
NO_SHARED_DOCUMENTS = "no shared documents"
NO_SPANS = "no spans in the shared documents"


class Agreement:
    """F with its interval, from rows with the columns of the table `pairs`.

    `per_document` averages each document's F in the place of pooling the counts (Moreno et al., equation 1).
    """

    def __init__(self, pairs: Facts, match: Match = "lenient", *, per_document: bool = False) -> None:
        self._facts, self._bootstrap = pairs, Bootstrap(pairs)
        cells = pairs.group("first", "second", "label")
        self._cell_pairs = list(zip(pairs.keys(cells, "first"), pairs.keys(cells, "second"), strict=True))
        self._cell_labels = pairs.keys(cells, "label")
        self._exact, self._partial, self._marked = _annotations(pairs, self._bootstrap, cells, per_document)
        self._matched = self._exact + PARTIAL_CREDIT[match] * self._partial
        self._cells: dict[tuple[Pair | None, str | None], list[int]] = defaultdict(list)
        for cell in np.flatnonzero(self._marked.sum(axis=0)).tolist():
            pair, label = self._cell_pairs[cell], self._cell_labels[cell]
            for key in ((pair, label), (pair, None), (None, label), (None, None)):
                self._cells[key].append(cell)
        self.pairs: list[Pair] = sorted(set(self._cell_pairs))
        self.labels: list[str] = sorted(label for pair, label in self._cells if pair is None and label is not None)

    def matching(self, match: Match) -> "Agreement":
        """The same counts under another rule, without going over the rows again."""
        other = copy(self)
        other._matched = self._exact + PARTIAL_CREDIT[match] * self._partial
        return other

    @cached_property
    def documents(self) -> int:
        return self._facts.group("document").size

    def micro(self, pair: Pair | None = None, label: str | None = None) -> Estimate:
        """Counts pooled over the labels, or of one label; for one pair, or the mean over all."""
        cells = self._cells.get((pair, label))
        return self._pooled(cells, lambda: self.annotations(pair, label)) if cells else self._nothing(pair)

    def among(self, pairs: Sequence[Pair]) -> Estimate:
        """The mean micro F of some of the pairs."""
        cells = [cell for pair in pairs for cell in self._cells.get((pair, None), ())]
        if not cells:
            return undefined(NO_SPANS if pairs else NO_SHARED_DOCUMENTS)
        return self._pooled(cells, lambda: max(map(self.annotations, pairs)))

    def macro(self, pair: Pair | None = None) -> Estimate:
        """The mean over the labels that either person used."""
        scores = [
            mean_of_defined(self._f(self._matched[:, cells], self._marked[:, cells]))
            for each in ([pair] if pair else self.pairs)
            if (cells := self._cells.get((each, None)))
        ]
        if not scores:
            return self._nothing(pair)
        draws = mean_of_defined(np.column_stack(scores))
        return self._estimate(draws, self._cells[pair, None], lambda: self.annotations(pair))

    def annotations(self, pair: Pair | None = None, label: str | None = None) -> int:
        """The spans of the people compared, each counted once however many colleagues it was compared with."""
        return (self._pair_annotations if pair else self._all_annotations)[pair, label]

    def _f(self, matched: np.ndarray, marked: np.ndarray) -> np.ndarray:
        return divide(self._bootstrap.draw(matched), self._bootstrap.draw(marked))

    def _pooled(self, cells: list[int], annotations: Callable[[], int]) -> Estimate:
        pairs = [self._cell_pairs[cell] for cell in cells]
        starts = [place for place, own in enumerate(pairs) if not place or own != pairs[place - 1]]
        matched, marked = (np.add.reduceat(sums[:, cells], starts, axis=1) for sums in (self._matched, self._marked))
        return self._estimate(mean_of_defined(self._f(matched, marked)), cells, annotations)

    def _estimate(self, draws: np.ndarray, cells: list[int], annotations: Callable[[], int]) -> Estimate:
        lots = int(self._marked[:, cells].any(axis=1).sum())
        if lots > 1 and draws[0] in (0, 1):
            return structs.replace(wilson(float(draws[0]), annotations()), note=self._bootstrap.note)
        return self._bootstrap.estimate(draws, lots)

    def _nothing(self, pair: Pair | None) -> Estimate:
        return undefined(NO_SPANS if (pair in self.pairs if pair else self.pairs) else NO_SHARED_DOCUMENTS)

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
        by_label = distinct_annotations(self._facts)
        return Counter({(None, label): n for label, n in by_label.items()} | {(None, None): sum(by_label.values())})


def distinct_annotations(pairs: Facts) -> dict[str | None, int]:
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
