"""How much more people agree with suggestions than from scratch."""

import numpy as np

from metrics.measures.agreement import counts_of, in_parts
from metrics.measures.bootstrap import Bootstrap, divide, draw, mean_in_parts
from metrics.measures.counting import ASSISTED, SCRATCH
from metrics.measures.facts import ROWS_A_PIECE, Facts
from metrics.measures.intervals import THESE_BATCHES, THESE_PEOPLE, Estimate, undefined
from metrics.measures.jackknife import widened
from metrics.measures.matches import PARTIAL_CREDIT, MatchCriterion


def gain(pairs: Facts) -> dict[MatchCriterion, Estimate]:
    """Assisted micro F less that from scratch, both from the same draws of the texts.

    Where the conditions have other batches, or other people, the interval also allows for how much those differ.
    """
    pairs = pairs.where(pairs.has("condition", ASSISTED, SCRATCH))
    bootstrap, cells = Bootstrap(pairs), pairs.group("condition", "first", "second")
    batches = np.array(pairs.distinct("batch"))
    # The three counts of `counts_of`. A cell is two people in one condition.
    by_lot, by_batch = np.zeros((3, bootstrap.lots, cells.size)), np.zeros((3, len(batches), cells.size))
    for start in range(0, len(pairs), ROWS_A_PIECE):
        rows = np.arange(start, min(len(pairs), start + ROWS_A_PIECE))
        some = pairs.take(rows)
        slots = np.searchsorted(batches, some["batch"]) * cells.size + cells.of_row[rows]
        for kind, counts in enumerate(counts_of(some)):
            by_lot[kind] += bootstrap.by_lot(cells, counts, rows=rows)[0]
            by_batch[kind] += np.bincount(slots, counts, by_batch[kind].size).reshape(len(batches), -1)
    assisted = np.array([condition == ASSISTED for condition in pairs.keys(cells, "condition")], bool)
    people = np.array([pairs.keys(cells, side) for side in ("first", "second")])
    sides = assisted, ~assisted
    if not (lots := min(int(by_lot[-1][:, side].any(axis=1).sum()) for side in sides)):
        return dict.fromkeys(PARTIAL_CREDIT, undefined("it needs shared documents in both conditions"))

    def gap(scores: np.ndarray) -> np.ndarray:
        """From the cells' F, which are in the columns."""
        return mean_in_parts([scores[:, assisted]]) - mean_in_parts([scores[:, ~assisted]])

    def estimate(credit: float) -> Estimate:
        def scores(counts: np.ndarray) -> np.ndarray:
            return divide(counts[0] + credit * counts[1], counts[2])

        one, other = (
            mean_in_parts(scores(draw(by_lot[:, :, part])) for part in in_parts(np.flatnonzero(side).tolist()))
            for side in sides
        )
        found, total = bootstrap.estimate(one - other, lots), by_batch.sum(axis=1, keepdims=True)
        # For each batch and then each person: the cells that they have work in.
        in_batch = by_batch[-1] > 0
        of_person = np.array([(people == person).any(axis=0) for person in np.unique(people)])
        for has, without_each, note in (
            (in_batch, scores(total - by_batch), THESE_BATCHES),
            (of_person, np.where(of_person, np.nan, scores(total)), THESE_PEOPLE),
        ):
            in_assisted, in_scratch = (has[:, side].any(axis=1) for side in sides)
            if np.sum(in_scratch & ~in_assisted) > in_scratch.sum() / 2:
                found = widened(found, gap(without_each), int(min(in_assisted.sum(), in_scratch.sum())), note)
        return found

    return {match: estimate(credit) for match, credit in PARTIAL_CREDIT.items()}
