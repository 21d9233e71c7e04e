from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from metrics.measures.anchoring import anchoring
from metrics.measures.facts import Facts, group
from metrics.measures.gain import gain
from metrics.measures.jackknife import Jackknife, two_sided_p

MATCHES = ("document", "source", "batch", "condition", "first", "second", "label")
MATCHES += ("exact", "partial", "only_first", "only_second")


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 7.5, 40, 5000])
def test_students_p_is_scipys(freedom):
    values = [0, -0.4, 2, 5, 30]
    assert [two_sided_p(t, freedom) for t in values] == pytest.approx(2 * stats.t.sf(np.abs(values), freedom), rel=1e-3)


def test_the_jackknife_is_that_of_fitting_again_without_each_unit():
    chance = np.random.default_rng(0)
    person, batch = np.indices((4, 6, 5)).reshape(3, -1)[:2]
    terms, values, weights = chance.normal(size=(2, 120)), chance.normal(size=120), chance.uniform(1, 3, 120)
    columns = np.column_stack([*terms, np.eye(4)[person]])

    def fit(rows):
        root = np.sqrt(weights[rows])
        return np.linalg.lstsq(columns[rows] * root[:, None], values[rows] * root, rcond=None)[0]

    whole = fit(batch >= 0)
    expected = sum((fit(batch != each)[0] - whole[0]) ** 2 for each in range(6)) * 5 / 6
    jackknife = Jackknife(terms, weights, group(person), group(batch))
    assert jackknife.variance(weights * (values - columns @ whole)) == pytest.approx(expected)


def matches(chance, places):
    """Each place is a document, its batch, a condition, two people, and the chance that they agree on a span."""
    agreed = chance.binomial(10, [place[-1] for place in places]).tolist()
    rows = [(place[0], "", *place[1:-1], "A", n, 0, 10 - n, 10 - n) for place, n in zip(places, agreed, strict=True)]
    return Facts.of(MATCHES, rows)


def misses_zero(estimates):
    return fmean(not each.low <= 0 <= each.high for each in estimates)


def test_easy_batches_are_not_taken_for_a_gain_in_agreement():
    chance = np.random.default_rng(1)

    def run():
        ease = chance.uniform(0.5, 0.9, 8)
        places = [(n, n % 8, ("assisted", "scratch")[n % 2], 1, 2, ease[n % 8]) for n in range(120)]
        return gain(matches(chance, places))["lenient"]

    assert misses_zero(run() for _ in range(150)) <= 0.09


def test_peoples_habits_are_taken_neither_for_anchoring_nor_for_a_gain_in_agreement():
    chance = np.random.default_rng(2)

    def run(pairs):
        habit = chance.uniform(0.5, 0.9, 9)
        places = [
            (n, 1, ("assisted", "scratch")[one % 2], one, other, (habit[one] + habit[other or one]) / 2)
            for n in range(30)
            for one, other in pairs
        ]
        return matches(chance, places)

    alone = [(person, 0) for person in range(1, 9)]
    assert misses_zero(anchoring(run(alone)).suggested.difference for _ in range(150)) <= 0.09
    alike = [(one, other) for one in range(1, 9) for other in range(one + 2, 9, 2)]
    assert misses_zero(gain(run(alike))["lenient"] for _ in range(150)) <= 0.09
