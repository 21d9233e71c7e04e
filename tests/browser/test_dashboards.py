from playwright.sync_api import expect

from tests.metrics.figures.conftest import worked  # noqa: F401


def test_a_lead_goes_from_the_overview_to_a_disagreement_a_muted_term_and_the_report(browse, lead, project, worked):  # noqa: F811
    page = browse(lead, "/p/trial/overview/")
    expect(page.locator("#headline")).to_contain_text("40%")
    assert (
        page.locator(".chart img").evaluate_all("charts => charts.map(chart => chart.naturalWidth > 0)") == [True] * 3
    )

    page.get_by_role("button", name="Stop suggesting").click()
    expect(page.locator("#advice")).not_to_contain_text("costs more than it saves")
    assert project.muted_terms.get().phrase == "control"

    page.get_by_role("link", name="Agreement", exact=True).click()
    with page.expect_navigation():
        page.get_by_label("Label", exact=True).select_option("Drug")
    page.get_by_role("link", name="Browse the disagreements").click()
    expect(page.locator(".compared")).to_have_count(1)
    expect(page.locator(".versions > div")).to_contain_text(["first", "second"])

    with page.expect_download() as download:
        page.get_by_role("link", name="Download report").click()
    assert "label: Drug" in download.value.path().read_text("utf-8")
