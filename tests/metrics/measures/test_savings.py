from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from benchmarks.support.simulated_team import COLUMNS, DESIGNS, simulate
from metrics.measures import savings
from metrics.measures.facts import Facts
from metrics.measures.intervals import t_95


def worked(*runs):
    """Each run is an annotator, a batch, a condition and the costs of its documents, in the order of the work."""
    rows = [(batch, person, condition, cost) for person, batch, condition, costs in runs for cost in costs]
    return savings.with_practice(Facts.of(COLUMNS, [(n, *row[:3], 20, n, row[3]) for n, row in enumerate(rows)]))


def by_batch(sheets):
    return savings.by_batch(sheets.where(condition="assisted"), sheets.where(condition="scratch"))


def test_documents_that_were_saved_together_count_as_practice_in_their_own_order():
    sheets = Facts.of(("document", "annotator", "finished_at"), [(9, 1, 50), (7, 1, 50), (8, 1, 50), (10, 1, 20)])
    assert savings.with_practice(sheets)["practice"].tolist() == [3, 1, 2, 0]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_adjusted_interval_covers_a_known_saving_despite_practice(design):
    runs = [
        (saving, savings.adjusted(simulate(design, saving, 1000 + 40 * place + run, people=4, batches=4, size=80)))
        for place, saving in enumerate((0, 0.2, 0.4))
        for run in range(40)
    ]
    assert fmean(found.low <= saving <= found.high for saving, found in runs) >= 0.9
    assert fmean(found.high - found.low for _, found in runs) < 0.35


def test_a_batchs_interval_covers_the_saving_where_nobody_gains_practice():
    chance = np.random.default_rng(3)

    def run():
        parts = ((1, "assisted", 7, 90), (2, "scratch", 10, 20))
        return by_batch(
            worked(
                *(
                    (person, batch, condition, (person * mean * 100 * chance.lognormal(0, 0.5, n)).astype(int).tolist())
                    for person in (1, 2)
                    for batch, condition, mean, n in parts
                )
            )
        )[1]

    assert 0.9 <= fmean(found.low <= 0.3 <= found.high for found in (run() for _ in range(200))) < 0.99


def test_the_model_agrees_with_statsmodels():
    import statsmodels.api as sm

    sheets = simulate("control share", 0.2, 1, people=3, batches=2, size=100)
    terms = [sheets.has("condition", "assisted"), np.log1p(sheets["length"]), np.log1p(sheets["practice"])]
    terms += [sheets["practice"], *(sheets.has("annotator", person) for person in (1, 2, 3))]
    fit = sm.GLM(sheets["cost"], np.column_stack(terms), sm.families.Poisson()).fit(cov_type="HC0")
    found = savings.adjusted(sheets)
    assert found.value == pytest.approx(1 - np.exp(fit.params[0]), abs=1e-4)
    # Ours is a little wider, since it allows for leverage and for the small number of scratch documents.
    assert 1 < (found.high - found.low) / np.ptp(np.exp(fit.conf_int()[0])) < 1.15


def test_with_no_baseline_the_saving_is_undefined():
    sheets = worked((1, 1, "assisted", [5, 6, 7]))
    assert savings.adjusted(sheets) == by_batch(sheets)[1] == savings.undefined(savings.NO_BASELINE)


def test_one_persons_scratch_work_is_no_baseline_for_another():
    sheets = worked((1, 1, "assisted", [5, 6, 7]), (2, 2, "scratch", [50, 60, 70]))
    assert savings.adjusted(sheets) == by_batch(sheets)[1] == savings.undefined(savings.NOBODY_DID_BOTH)


def test_a_batch_is_compared_with_each_persons_own_pooled_scratch_work():
    sheets = worked(
        (1, 1, "scratch", [8, 12]),
        (1, 2, "scratch", [10]),
        (2, 1, "scratch", [90, 110]),
        (1, 3, "assisted", [4, 5, 6]),
        (2, 3, "assisted", [50]),
        (3, 3, "assisted", [999]),
    )
    found = by_batch(sheets)[3]
    assert found.low < found.value == pytest.approx(1 - 65 / (3 * 10 + 100))


def test_assisted_work_after_all_scratch_work_is_called_confounded():
    costs = [10, 12, 8, 11, 9, 10]
    halved = [cost // 2 for cost in costs]
    as_in_the_paper = worked(*((p, *run) for p in (1, 2) for run in ((1, "scratch", costs), (2, "assisted", halved))))
    assert "practice and assistance cannot be told apart" in savings.adjusted(as_in_the_paper).note
    counterbalanced = worked(
        (1, 1, "scratch", costs), (1, 2, "assisted", halved), (2, 3, "assisted", halved), (2, 4, "scratch", costs)
    )
    assert savings.adjusted(counterbalanced).note == savings.FEW_BATCHES


def test_a_handful_of_documents_gives_a_value_but_no_interval():
    found = savings.adjusted(worked((1, 1, "assisted", [5]), (1, 1, "scratch", [10]), (1, 1, "assisted", [5])))
    assert (found.value, found.low) == (pytest.approx(0.5, abs=1e-4), None)


def test_students_t_is_scipys_to_three_decimals():
    freedoms = [*range(1, 40), 100, 10_000]
    assert [t_95(freedom) for freedom in freedoms] == pytest.approx(stats.t.ppf(0.975, freedoms), abs=5e-4)
