from playwright.sync_api import expect

from tests.preannotate.learner.cast import notes
from tests.support import add_batches


def test_a_lead_sees_the_curve_freezes_the_learner_and_replays_the_finished_work(project, lead, browse, request):
    add_batches(project, notes(40, sentences=6), spans_as="gold")
    request.getfixturevalue("worker")
    page = browse(lead, "/p/trial/suggestions/learner/")
    expect(page.locator("#learner-status .heading .badge")).to_have_text("in use")
    page.get_by_text("Actions saved, as the work went on").click()
    assert page.locator("#curve .curve").evaluate("chart => chart.decode().then(() => chart.naturalWidth)") > 0
    page.locator("#settings > summary").click()
    page.get_by_label("Frozen").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#learner-status .heading .badge")).to_have_text("in use, frozen")

    page.get_by_role("link", name="What would it save?").click()
    page.get_by_role("button", name="Replay").click()
    page.wait_for_selector(".curve", timeout=60_000)
    learner, without, _ = page.locator("#replay td strong").all_inner_texts()
    assert int(learner.rstrip("%")) > 50 and without == "0%"
