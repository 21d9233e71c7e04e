"""A seeded bootstrap over source texts. Spans of one text are not independent, so the text is what is drawn."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from metrics.measures.facts import Facts, Groups, group, narrow
from metrics.measures.intervals import FEW_TEXTS, Estimate
from metrics.measures.units import unit_columns

DRAWS = 1000
ENOUGH_TEXTS = 10
# More texts than this are dealt into this many lots, each drawn whole. The lots are as independent as the texts.
MOST_LOTS = 400
ONE_UNIT = "one document gives no interval"


class Bootstrap:
    """Deals the rows of some facts into lots of whole texts, and makes intervals from draws of those lots.

    The facts need the columns `document` and `source`; a document with no source text is a text of its own. In the
    arrays of draws, row 0 is the data and the rest are draws.
    """

    def __init__(self, facts: Facts, most_lots: int = MOST_LOTS) -> None:
        own_text = facts.has("source", "")
        units = (
            facts.group("document")
            if own_text.all()
            else group(np.where(own_text, -facts["document"] - 1, facts["source"]))
        )
        self.note = ""
        if units.size < ENOUGH_TEXTS:
            units, self.note = facts.group(*unit_columns(facts)), FEW_TEXTS
        self.lots = min(units.size, most_lots)
        self._lot_of_row = narrow(_deal(units.size, self.lots))[units.of_row]

    def by_lot(self, cells: Groups, *columns: np.ndarray, rows: np.ndarray | slice = slice(None)) -> list[np.ndarray]:
        """The sums of each column of these rows' values, with a row for each lot and a column for each cell."""
        slots = self._lot_of_row[rows].astype(np.intp) * cells.size + cells.of_row[rows]
        return [np.bincount(slots, each, self.lots * cells.size).reshape(self.lots, cells.size) for each in columns]

    def estimate(self, draws: np.ndarray, lots: int) -> Estimate:
        """A statistic with its percentile interval, from its value in each draw, which is NaN where undefined.

        `lots` is the number of lots that had something to add to it.
        """
        if lots < 2:
            return Estimate(float(draws[0]), note=ONE_UNIT)
        ordered = np.sort(draws[1:][~np.isnan(draws[1:])])
        tail = int(0.025 * len(ordered))
        return Estimate(float(draws[0]), float(ordered[tail]), float(ordered[-1 - tail]), self.note)


def draw(by_lot: np.ndarray) -> np.ndarray:
    """Each column's sum in the data, and then in each draw. The lots are the last axis but one."""
    lots = by_lot.shape[-2]
    return _weights(lots) @ by_lot if lots > 1 else by_lot.sum(axis=-2, keepdims=True)


def divide(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    """Each part over its whole, or NaN where the whole is 0."""
    return np.divide(parts, wholes, out=np.full(parts.shape, np.nan), where=wholes != 0)


def mean_in_parts(parts: Iterable[np.ndarray]) -> np.ndarray:
    """The mean of what is defined along the last axis, which comes a part at a time."""
    totals = counts = np.zeros(())
    for part in parts:
        defined = ~np.isnan(part)
        totals, counts = totals + part.sum(axis=-1, where=defined), counts + defined.sum(axis=-1)
    return divide(totals, counts)


def _deal(units: int, lots: int) -> np.ndarray:
    return np.arange(units) if units == lots else np.random.default_rng(0).permutation(units) % lots


@lru_cache(maxsize=2)
def _weights(lots: int) -> np.ndarray:
    drawn = np.random.default_rng(0).integers(lots, size=(DRAWS, lots)) + lots * np.arange(DRAWS)[:, None]
    return np.vstack([np.ones(lots), np.bincount(drawn.ravel(), minlength=DRAWS * lots).reshape(DRAWS, lots)])
