"""The rank tests of Névéol et al. (2011), with one point for each annotator's batch and condition.

Each p is two-sided and equal to scipy's, whose import alone would take most of the time that a page has.
"""

from collections.abc import Sequence
from math import comb, erfc, sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate, undefined

MANN_WHITNEY, WILCOXON = "Mann-Whitney", "Wilcoxon signed rank"
# Up to these sizes p is exact. Past them it comes from the normal curve.
EXACT_SIDE, EXACT_PAIRS, EXACT_PAIRS_WITH_TIES = 8, 50, 13


class RankTestResult(Struct, frozen=True):
    name: str
    assisted: Sequence[float]
    scratch: Sequence[float]
    p: Estimate


def in_equal_halves(sheets: Facts) -> np.ndarray:
    """The rows that stay when the larger half of each person's mixed batch is cut to the size of the other, at random.

    A test takes differences to be symmetric. Between 180 documents and 20 they are not: a rare label is
    missing from most of the small halves, and the test would call that an effect of the suggestions.
    """
    halves, batches = sheets.group("annotator", "batch", "condition"), sheets.group("annotator", "batch")
    batch_of_half, smallest = halves.pick(batches.of_row), batches.sum()
    np.minimum.at(smallest, batch_of_half, halves.sum())
    shuffled = (sheets["document"] + 104_729 * sheets["annotator"]) * 2_654_435_761 % (1 << 32)
    return halves.ranks(shuffled) < smallest[batches.of_row]


def mann_whitney(assisted: Sequence[float], scratch: Sequence[float]) -> RankTestResult:
    """The U test, for two independent samples."""
    if not assisted or not scratch:
        return RankTestResult(MANN_WHITNEY, assisted, scratch, undefined("it needs batches in both conditions"))
    if len({*assisted, *scratch}) == 1:
        return RankTestResult(MANN_WHITNEY, assisted, scratch, undefined("all the values are the same"))
    few, many = sorted((len(assisted), len(scratch)))
    ranks, ties = _ranked([*assisted, *scratch])
    u = ranks[: len(assisted)].sum() - comb(len(assisted) + 1, 2)
    u, n = min(u, few * many - u), few + many
    if few <= EXACT_SIDE and not ties:
        tail = _orders_up_to(int(u), few, many) / comb(n, few)
    else:
        tail = _normal_tail(few * many / 2 - u - 0.5, few * many / 12 * (n + 1 - ties / (n * (n - 1))))
    return RankTestResult(MANN_WHITNEY, assisted, scratch, Estimate(min(1.0, 2 * tail)))


def wilcoxon(assisted: Sequence[float], scratch: Sequence[float]) -> RankTestResult:
    """The signed rank test, for samples that are paired by place."""
    # Rounded, so that differences which are equal but for floating-point error tie.
    differences = [round(one - other, 9) for one, other in zip(assisted, scratch, strict=True)]
    differences = [difference for difference in differences if difference]
    if not differences:
        return RankTestResult(WILCOXON, assisted, scratch, undefined("no pair of values differs"))
    n, (ranks, ties) = len(differences), _ranked(np.abs(differences))
    smaller = min(ranks[np.sign(differences) == sign].sum() for sign in (-1, 1))
    if n <= (EXACT_PAIRS_WITH_TIES if ties else EXACT_PAIRS):
        tail = _signings_up_to(smaller, ranks) / 2**n
    else:
        tail = _normal_tail(n * (n + 1) / 4 - smaller, (n * (n + 1) * (2 * n + 1) - ties / 2) / 24)
    return RankTestResult(WILCOXON, assisted, scratch, Estimate(min(1.0, 2 * tail)))


def _ranked(values: ArrayLike) -> tuple[np.ndarray, int]:
    """Ranks from 1, which equal values share, and the usual term for ties: the sum of t³ - t."""
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[places], int(np.sum(sizes**3 - sizes))


def _normal_tail(distance: float, variance: float) -> float:
    return erfc(distance / sqrt(2 * variance)) / 2


def _orders_up_to(u: int, few: int, many: int) -> int:
    """In how many orders of the two sides U is at most this: the first terms of the Gaussian binomial."""
    orders = [1] + [0] * u
    for step in range(1, few + 1):
        for at in range(u, many + step - 1, -1):
            orders[at] -= orders[at - many - step]
        for at in range(step, u + 1):
            orders[at] += orders[at - step]
    return sum(orders)


def _signings_up_to(total: float, ranks: np.ndarray) -> int:
    """In how many ways of giving the ranks signs the positive ones sum to at most this. It counts in half ranks."""
    ways = np.zeros(int(2 * total) + 1, np.int64)
    ways[0] = 1
    for halves in (2 * ranks).astype(int):
        ways[halves:] += ways[:-halves].copy()
    return int(ways.sum())


def holm(p_values: Sequence[Estimate]) -> list[Estimate]:
    """The p values, adjusted by Holm's method for the number of tests. An undefined test is not one of them."""
    ranked = sorted((p.value, place) for place, p in enumerate(p_values) if p.value is not None)
    adjusted, highest = list(p_values), 0.0
    for rank, (p, place) in enumerate(ranked):
        highest = max(highest, min(1, (len(ranked) - rank) * p))
        adjusted[place] = Estimate(highest)
    return adjusted
