"""How sure a difference between the conditions is, judged by leaving out one unit of the design at a time.

A unit is a document, a batch or a person, with all the work that belongs to it. People who share a batch meet the same
easy or hard documents, so their work is left out together and counts as one piece of evidence.
"""

from math import atan, pi, sqrt

import numpy as np
from msgspec import structs

from metrics.measures.bootstrap import divide
from metrics.measures.facts import Groups, group
from metrics.measures.intervals import Estimate, t_95


class Jackknife:
    """The leave-one-unit-out variance of a weighted regression's first slope, without fitting it again.

    The regression has a level for each stratum, and `terms` a row for each term. A cell is one unit's rows in one
    stratum. `possible` is false where some unit is all that the slope rests on.
    """

    def __init__(self, terms: np.ndarray, weights: np.ndarray, strata: Groups, units: Groups) -> None:
        self._cells = cells = group(units.of_row, strata.of_row)
        self._units = Groups(cells.pick(units.of_row), units.size)
        totals = strata.sum(weights)
        self.centred = np.array([term - (strata.sum(weights * term) / totals)[strata.of_row] for term in terms])
        # Without a unit, the means of the strata that it was in move too.
        rest = totals[cells.pick(strata.of_row)] - cells.sum(weights)
        cell_sums = np.array([cells.sum(weights * term) for term in self.centred])
        self._moves = np.divide(cell_sums, rest, out=np.zeros_like(cell_sums), where=rest > 1e-9 * totals.min())
        # The weighted cross products of the terms: in each unit, in all of them, and without each.
        lost = np.array([self._of_units(weights * term) for term in self.centred]).transpose(2, 0, 1)
        whole = (self.centred * weights) @ self.centred.T
        kept = whole - lost
        self.possible = bool(whole[0, 0] > 0 and np.all(kept[:, 0, 0] > 1e-9 * whole[0, 0]))
        # pinv would take seconds over the 100,000 matrices of a large project, which have one number each.
        inverses = (
            np.linalg.pinv(kept, rcond=1e-10, hermitian=True) if len(terms) > 1 else divide(np.ones_like(kept), kept)
        )
        self._pulls = inverses[:, 0].T  # by term and unit: how far the slope moves for what `_of_units` gives
        # Where a few units hold most of the information, as two batches from scratch among fifty do, they set the t.
        information = units.sum(weights * self.centred[0] ** 2)
        # Leaving out overstates the variance, by the share of the cells that the strata's levels take up.
        informative = cells.pick(strata.of_row)[cells.sum(self.centred[0] ** 2) > 1e-12]
        self._shrinkage = 1 - len(np.unique(informative)) / max(1, len(informative))
        self.freedom = max(1.0, information.sum() ** 2 / np.sum(information**2) - 1) if self.possible else 0.0

    def variance(self, residuals: np.ndarray) -> float:
        """The slope's variance. Each residual comes multiplied by its weight."""
        shifts = np.sum(self._pulls * self._of_units(residuals), axis=0)
        return float(np.sum(shifts**2) * self._shrinkage)

    def _of_units(self, values: np.ndarray) -> np.ndarray:
        """For each term and unit: what the sum of term times value loses without that unit."""
        in_cells = self._cells.sum(values)
        each = zip(self.centred, self._moves, strict=True)
        return np.array([self._units.sum(self._cells.sum(term * values) + move * in_cells) for term, move in each])


def widened(difference: Estimate, without_each: np.ndarray, fewest: int, note: str) -> Estimate:
    """The difference, with an interval at least as wide as the jackknife's over its values without each unit.

    If those cannot give one, it gets the note instead. `fewest` is the number of units in the condition that has fewer.
    """
    if difference.value is None or difference.low is None or difference.high is None:
        return difference
    if fewest < 2 or np.isnan(without_each).any():
        return structs.replace(difference, note=note)
    size = len(without_each)
    variance = np.sum((without_each - difference.value) ** 2) * (size - 1) / size
    margin = t_95(min(size - 1, 2 * fewest - 2)) * sqrt(variance)
    low, high = min(difference.low, difference.value - margin), max(difference.high, difference.value + margin)
    return structs.replace(difference, low=low, high=high)


def mostly_apart(groups: Groups, assisted: np.ndarray) -> bool:
    """Whether most of the work from scratch is in groups that have no assisted work to stand against."""
    return bool(groups.sum()[groups.sum(assisted) == 0].sum() > np.count_nonzero(~assisted) / 2)


def two_sided_p(t: float, freedom: float) -> float:
    """The p of Student's t, by summing its density: cos^(freedom - 1) of the angle atan(t / √freedom).

    scipy is slow to import.
    """
    freedom = min(freedom, 10_000)

    def beyond(angle: float) -> float:
        step = (pi / 2 - angle) / 5000
        return float(step * np.sum(np.cos(angle + step * (np.arange(5000) + 0.5)) ** (freedom - 1)))

    return min(1.0, beyond(atan(abs(t) / sqrt(freedom))) / beyond(0))
