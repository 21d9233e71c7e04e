import re

import pytest

from preannotate.learning import actions
from tests.preannotate.learner.cast import notes
from tests.support import add_batches, run_jobs


@pytest.mark.parametrize(
    ("page", "last_line"), [("learner", "Without it"), ("replay", "Repeating every phrase labelled before")]
)
def test_a_curve_is_drawn_alike_with_and_without_its_page(project, lead, pages_as, page, last_line):
    client, address = pages_as(lead), f"/p/trial/suggestions/{page}/"
    assert "curve.svg" not in client.get(address).text
    assert "<svg" in client.get(f"{address}curve.svg").text
    add_batches(project, notes(12, sentences=20), spans_as="gold")
    actions.start_replay(project)
    run_jobs()
    shown = client.get(re.search(r'src="([^"]*curve\.svg[^"]*)"', client.get(address).text)[1]).text
    assert "With the learner" in shown and last_line in shown
    assert client.get(f"{address}curve.svg").text == shown
