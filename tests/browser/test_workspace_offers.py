"""A span that a person draws comes with its likely values and links."""

from playwright.sync_api import expect

from metrics.log import differences
from tests.browser.desk import Desk, address
from tests.preannotate.layer_learner import cast as learned
from tests.preannotate.offers.cast import LABELS
from tests.support import add_batches, give, run_jobs


def is_for_offers(response):
    return response.url.endswith("/offers/")


def test_negation_is_offered_on_the_first_document_offline_and_with_its_reason(browse, project, relabel, first):
    relabel(*LABELS)
    [assignment] = give(add_batches(project, ["Sin fiebre ni tos. Tiene asma."]), first)
    page = browse(first, locale="es")
    with page.expect_response(is_for_offers) as fetched:
        page.goto(address(assignment))
    fetched.value.finished()
    desk = Desk(page, assignment)
    page.context.set_offline(True)
    desk.drag("fiebre").press("1").sees("Sugerencia: lo precede «Sin»", ".details")
    desk.drag("tos").press("1").drag("asma").press("1")
    expect(page.locator(".tag .proposed")).to_have_text(["Negated"] * 2)
    assert desk.serious_faults() == []
    desk.press("Shift+Tab")
    page.locator(".choices .proposed").click()
    page.context.set_offline(False)
    sheet = desk.saved()
    assert [(span.attributes, len(span.proposed)) for span in sheet.annotations.spans] == [
        ({"Assertion": "Negated"}, 1),
        ({}, 1),
        ({}, 0),
    ]
    assert list(differences(sheet.batch)) == []


def test_a_learned_link_comes_with_its_span_and_goes_with_one_undo(browse, project, relabel, first):
    relabel(*learned.LABELS)
    add_batches(project, learned.notes(24, seed=1), spans_as="gold")
    [assignment] = give(add_batches(project, [learned.note("new", "psoriasis", "zinc", family=True).text]), first)
    assert run_jobs() == []  # new work waits for the learner
    desk = Desk(browse(first, address(assignment)), assignment)
    desk.press("Control+a Backspace").drag("psoriasis").press("1").sees("mother", ".details .why")
    desk.drag("zinc").press("2").sees("psoriasis", ".sentence.tentative")
    assert desk.links() == {"zinc 4 psoriasis"}
    assert desk.press("Control+z").links() == set()
    desk.press("Control+Shift+z Shift+ArrowDown").sees("stands between them")
    assert desk.logged()[-2:] == [("add", "redo keys"), ("offer", "redo keys")]
    assert list(differences(assignment.batch)) == []
