"""The rank tests of Névéol et al. (2011), with one point for each annotator's batch and condition."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from msgspec import Struct

from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate, undefined

MANN_WHITNEY, WILCOXON = "Mann-Whitney", "Wilcoxon signed rank"
MOST_PAIRS_TO_ENUMERATE = 13  # as in scipy


class RankTest(Struct, frozen=True):
    name: str
    assisted: Sequence[float]
    scratch: Sequence[float]
    p: Estimate


def with_equal_halves(sheets: Facts) -> Facts:
    """Cuts the larger half of each person's mixed batch down to the size of the other, by a fixed shuffle.

    The signed rank test takes differences to be symmetric. Between 180 documents and 20 they are not: a rare label is
    missing from most of the small halves, and the test would call that an effect of the suggestions.
    """
    halves, batches = sheets.group("annotator", "batch", "condition"), sheets.group("annotator", "batch")
    batch_of_half, smallest = halves.pick(batches.of_row), batches.sum()
    np.minimum.at(smallest, batch_of_half, halves.sum())
    shuffled = (sheets["document"] + 104_729 * sheets["annotator"]) * 2_654_435_761 % (1 << 32)
    return sheets.where(halves.ranks(shuffled) < smallest[batches.of_row])


def compare(assisted: Mapping[Hashable, float], scratch: Mapping[Hashable, float]) -> list[RankTest]:
    """A key in both is a mixed batch, whose halves are tested as a pair. The other points are tested apart."""
    mixed = [key for key in assisted if key in scratch]
    only_assisted = [value for key, value in assisted.items() if key not in scratch]
    only_scratch = [value for key, value in scratch.items() if key not in assisted]
    tests = [wilcoxon([assisted[key] for key in mixed], [scratch[key] for key in mixed])] if mixed else []
    if not mixed or (only_assisted and only_scratch):
        tests.append(mann_whitney(only_assisted, only_scratch))
    return tests


def mann_whitney(assisted: Sequence[float], scratch: Sequence[float]) -> RankTest:
    if not assisted or not scratch:
        return RankTest(MANN_WHITNEY, assisted, scratch, undefined("it needs batches in both conditions"))
    if len({*assisted, *scratch}) == 1:
        return RankTest(MANN_WHITNEY, assisted, scratch, undefined("all the values are the same"))
    from scipy.stats import mannwhitneyu

    return RankTest(MANN_WHITNEY, assisted, scratch, Estimate(float(mannwhitneyu(assisted, scratch).pvalue)))


def wilcoxon(assisted: Sequence[float], scratch: Sequence[float]) -> RankTest:
    # Rounded, so that differences which are equal but for floating-point error tie.
    differences = [round(one - other, 9) for one, other in zip(assisted, scratch, strict=True)]
    differences = [difference for difference in differences if difference]
    if not differences:
        return RankTest(WILCOXON, assisted, scratch, undefined("no pair of values differs"))
    from scipy import stats

    if len(differences) > MOST_PAIRS_TO_ENUMERATE:
        return RankTest(WILCOXON, assisted, scratch, Estimate(float(stats.wilcoxon(differences).pvalue)))
    # With ties, scipy ranks the differences anew for each way of signing them, which takes up to a second.
    ranks, sums = stats.rankdata(np.abs(differences)), np.zeros(1)
    for rank in ranks:
        sums = np.concatenate([sums, sums + rank])
    smaller = min(ranks[np.sign(differences) == sign].sum() for sign in (-1, 1))
    return RankTest(WILCOXON, assisted, scratch, Estimate(min(1.0, 2 * float(np.mean(sums <= smaller)))))


def holm(p_values: Sequence[Estimate]) -> list[Estimate]:
    """Adjusted for the number of tests. An undefined test is not one of them."""
    ranked = sorted((p.value, place) for place, p in enumerate(p_values) if p.value is not None)
    adjusted, highest = list(p_values), 0.0
    for rank, (p, place) in enumerate(ranked):
        highest = max(highest, min(1, (len(ranked) - rank) * p))
        adjusted[place] = Estimate(highest)
    return adjusted
