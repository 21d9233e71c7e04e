"""Whether assisted work differs from work from scratch by more than chance: our test, and the paper's beside it.

The paper takes each person's batch for an independent point. Ours is a t test of the difference in means, whose error
comes from leaving out what really is independent (metrics.measures.jackknife).
"""

from collections.abc import Callable, Sequence
from math import sqrt

import numpy as np
from msgspec import Struct

from metrics.measures import ranks
from metrics.measures.counting import ASSISTED
from metrics.measures.facts import Facts, Groups
from metrics.measures.intervals import Estimate, undefined
from metrics.measures.jackknife import Jackknife, two_sided_p

CONTROLS, BATCHES, PEOPLE = "Control documents", "Whole batches", "Other people"
TOO_FEW = {
    CONTROLS: "it needs two documents or more in each condition",
    BATCHES: "it needs two batches or more in each condition",
    PEOPLE: "it needs people who worked both ways, or two or more in each condition on the same batches",
}
RankTest = Callable[[Sequence[float], Sequence[float]], ranks.RankTestResult]


class Significance(Struct, frozen=True):
    """What one design's tests found: the p of ours, and the paper's rank test."""

    design: str
    p: Estimate
    papers: ranks.RankTestResult


class Design:
    """The work that one test compares: within each of the `strata`, leaving out each of the `units` in turn."""

    def __init__(
        self, name: str, sheets: Facts, rows: np.ndarray, strata: Sequence[str], units: str, rank_test: RankTest
    ) -> None:
        self.name, self.rows, self._rank_test = name, rows, rank_test
        self.sheets = sheets = sheets.take(rows)
        assisted = sheets.has("condition", ASSISTED)
        self._strata = sheets.group(*strata)
        # A document weighs the same however many did it, or the few controls that all share would outweigh the rest.
        copies = sheets.group("document", "condition")
        self._weights = 1 / copies.sum()[copies.of_row]
        self._jackknife = Jackknife(np.array([assisted], float), self._weights, self._strata, sheets.group(units))
        self._points = sheets.group("annotator", "batch", "condition")
        self._assisted_points = self._points.pick(assisted)

    def test(self, values: np.ndarray) -> Significance:
        """Tests whether a value differs between the conditions. Each worksheet needs one, in this design or not."""
        values = values[self.rows].astype(float)
        means = self._points.sum(values) / self._points.sum()
        papers = self._rank_test(means[self._assisted_points].tolist(), means[~self._assisted_points].tolist())
        return Significance(self.name, self._p(values), papers)

    def _p(self, values: np.ndarray) -> Estimate:
        if not self._jackknife.possible:
            return undefined(TOO_FEW[self.name])
        [assisted], weights, strata = self._jackknife.centred, self._weights, self._strata
        centred = values - (strata.sum(weights * values) / strata.sum(weights))[strata.of_row]
        difference = (weights * assisted) @ centred / (weights @ assisted**2)
        error = sqrt(self._jackknife.variance(weights * (centred - difference * assisted)))
        if error <= 1e-9 * abs(values).max():
            return undefined("the values do not vary, so there is no chance to measure")
        return Estimate(two_sided_p(difference / error, self._jackknife.freedom))


def designs(sheets: Facts) -> list[Design]:
    """The comparisons that this work allows: within batches that had a control share, and between whole batches."""
    assisted, sittings = sheets.has("condition", ASSISTED), sheets.group("annotator", "batch")
    mixed, found = _in_both_conditions(sittings, assisted), []
    if mixed.any():
        rows = np.flatnonzero(mixed & ranks.in_equal_halves(sheets))
        found.append(Design(CONTROLS, sheets, rows, ("annotator", "batch"), "document", ranks.wilcoxon))
    rows = np.flatnonzero(~mixed)
    if assisted[rows].any() and not assisted[rows].all():
        if _in_both_conditions(sheets.take(rows).group("annotator"), assisted[rows]).any():
            found.append(Design(BATCHES, sheets, rows, ("annotator",), "batch", ranks.mann_whitney))
        else:
            found.append(Design(PEOPLE, sheets, rows, ("batch",), "annotator", ranks.mann_whitney))
    return found


def _in_both_conditions(groups: Groups, assisted: np.ndarray) -> np.ndarray:
    """For each row, whether its group is."""
    return ((groups.sum(assisted) > 0) & (groups.sum(~assisted) > 0))[groups.of_row]
