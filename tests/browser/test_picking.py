from playwright.sync_api import expect

from annotator.models import Worksheet
from tests.browser.desk import Desk, address, serious_faults
from tests.preannotate.picking.cast import add_pool
from tests.support import add_batches, give, run_jobs


def test_a_lead_picks_a_batch_puts_it_back_and_keeps_someone_supplied(project, lead, first, browse, request):
    add_pool(project, 0, 80, spans_as="gold")
    add_pool(project, 80, 200)
    request.getfixturevalue("worker")
    page = browse(lead, "/p/trial/batches/")
    page.get_by_role("link", name="Choose the next batch").click()
    expect(page.get_by_label("The label to look for")).to_be_hidden()
    page.get_by_label("How many documents").fill("10")
    page.get_by_label("The likeliest to have a label").check()
    page.get_by_label("The label to look for").select_option(label="Drug")
    page.get_by_role("button", name="Choose", exact=True).click()
    page.get_by_text("8 chosen as the likeliest to have Drug, and 2 drawn at random").wait_for(timeout=60_000)
    assert serious_faults(page) == []
    page.get_by_role("link", name="Assign it").click()
    expect(page.locator("[name=batches]:checked")).to_have_count(1)
    page.go_back()
    page.get_by_role("button", name="Put back").click()
    expect(page.get_by_text("Put 10 documents back")).to_be_visible()

    page.get_by_role("link", name="Choose the next batch").click()
    page.get_by_label("A random sample").check()
    page.get_by_label("first").check()
    page.get_by_role("button", name="Choose", exact=True).click()
    page.get_by_text("10 drawn at random").wait_for(timeout=60_000)
    assert Worksheet.objects.filter(user=first).count() == 10
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("heading", name="Keeping people supplied")).to_be_hidden()

    page.goto("/p/trial/suggestions/learner/")
    page.get_by_text("When to stop").click()
    page.get_by_role("table", name="When to stop").get_by_role("link", name="Drug").click()
    chart = page.get_by_role("img", name="Chart: F of Drug")
    assert chart.evaluate("chart => chart.decode().then(() => chart.naturalWidth)") > 0
    assert serious_faults(page) == []


def test_the_end_of_a_batch_leads_to_one_that_came_meanwhile(project, first, browse):
    now, later = add_batches(project, ["Gout.", "Flu."], batch_size=1)
    [own] = give([now], first)
    assert run_jobs() == []
    desk = Desk(browse(first, address(own)), own)
    give([later], first)
    desk.press("Enter").page.get_by_role("link", name="Next batch").click()
    expect(desk.page.get_by_role("heading", name="Batch 2")).to_be_visible()
