"""Where suggestions change nothing, the tests say so in about 95 runs of 100, however the batches are shared."""

from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.support.simulated_study import PLANS, simulate
from metrics.figures import significance
from metrics.measures.savings import adjusted


def time_row(sheets):
    """As the page, the API and the report have it."""
    sheets = sheets.plus(ms=sheets["cost"], actions=sheets["rare"], spans=sheets["rare"])
    study = SimpleNamespace(
        sheets=sheets, timed=lambda sheets: sheets, worked_out={}, documents_url=lambda show: "", say=str
    )
    table = significance.effort_tests.function(study)
    return {column.key: cell for column, cell in zip(table.columns, table.rows[0].cells, strict=True)}


@pytest.mark.parametrize("plan", PLANS)
def test_the_default_test_finds_an_effect_that_is_not_there_in_about_one_run_of_twenty(plan):
    teams = [(4, 6, 6), (8, 6, 3), (12, 6, 6)]
    rows = [time_row(simulate(plan, *teams[seed % 3], size=30, seed=seed)) for seed in range(240)]
    assert 0.02 <= fmean(row["p"].value < 0.05 for row in rows) <= 0.08


def test_the_default_test_finds_an_effect_that_is_there_and_the_papers_stands_beside_it():
    rows = [time_row(simulate("half start from scratch", 6, 6, 6, 30, seed, saving=0.3)) for seed in range(30)]
    assert fmean(row["p"].value < 0.05 for row in rows) > 0.9
    assert (rows[0]["test"], rows[0]["paper_test"]) == ("Whole batches", "Mann-Whitney")


def test_one_shared_batch_against_another_gives_no_p_however_many_share_them():
    sheets = simulate("all alternate alike", 12, 2, 2, 30, seed=1, saving=0.5)
    assert time_row(sheets)["p"].note == "it needs two batches or more in each condition"
    assert adjusted(sheets).note


def test_the_interval_of_time_saved_allows_for_batches_that_everyone_shares():
    runs = [adjusted(simulate("all alternate alike", 12, 8, 8, 20, seed)) for seed in range(100)]
    assert np.mean([found.low <= 0 <= found.high for found in runs]) >= 0.9
