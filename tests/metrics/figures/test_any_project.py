import json
import random

import pytest

from annotator.actions.rounds import reopen
from annotator.models import State
from metrics.figures import report
from metrics.figures.opening import open_study
from tests.metrics.figures.conftest import ASPIRIN, CONTROL, GOUT, suggested
from tests.support import add_batches, finish, give, opened


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(6))
def test_small_and_uneven_work_gives_numbers_or_reasons(project, first, second, lead, seed):
    chance = random.Random(seed)

    def work(assignments):
        for sheet in (sheet for each in assignments for sheet in opened(each) if chance.random() < 0.8):
            spans = [span.replace(label=chance.choice("112")) for span in (GOUT, CONTROL, ASPIRIN)]
            finish(sheet, chance.sample(spans, chance.randint(0, 3)), chance.choice((0, 1, 900, 4000, 600_000)))

    documents = [suggested(f"d{n}") for n in range(chance.randint(1, 12))]
    for batch in add_batches(project, documents, batch_size=chance.choice((1, 3, 12))):
        people = chance.sample([first, second, lead], chance.randint(1, 3))
        work(give([batch], *people, condition=chance.choice(("assisted", "scratch", "alternate")), control_share=0.3))
        if chance.random() < 0.3 and batch.worksheets.filter(state=State.FINISHED).exists():
            work(reopen(project, batch, note=""))

    for scope in ({}, {"label": "Drug"}, {"annotator": "first", "batch": 1}, {"round": 2}):
        study = open_study(project, **scope)
        study.catch_up()
        figures = report.as_json(study)["figures"]
        json.dumps(figures, allow_nan=False)
        for figure in figures.values():
            assert figure["rows"] or figure["undefined"]
            estimates = [cell for row in figure["rows"] for cell in row["values"].values() if isinstance(cell, dict)]
            assert all(each["value"] is not None or each["note"] for each in estimates)
