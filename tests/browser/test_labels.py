from playwright.sync_api import expect

from annotator.text import Span

LABEL = "/p/trial/settings/labels/1/"
MILD = ("gout", Span(0, 4, "1", attributes={"severity": "mild"}))


def test_an_annotator_sees_the_value_that_a_lead_renamed_and_merged(desk, browse, lead):
    at = desk(MILD)
    at.press("Enter").saved()
    page = browse(lead, LABEL)
    page.get_by_label("Attributes", exact=True).fill("grade: slight, severe")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_label("1 span has “mild” as “severity”").locator(":checked")).to_have_text(
        "Move them to “slight”"
    )
    page.get_by_role("button", name="Save with these choices").click()
    page.get_by_label("Edit Disease").click()
    page.get_by_role("button", name="See what would change").click()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_label("Undo the merge of Disease")).to_be_visible()
    at.page.goto(f"{at.page.url.partition('?')[0]}?at={at.assignment.worksheets.get().id}")
    expect(at.page.locator(".tag")).to_contain_text(["slight"])
