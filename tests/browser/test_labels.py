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


def test_a_relation_s_form_shows_how_it_will_read(browse, lead):
    page = browse(lead, "/p/trial/settings/labels/")
    page.get_by_role("link", name="add a relation").click()
    page.get_by_label("Name", exact=True).fill("treats")
    page.get_by_role("group", name="From").get_by_label("Drug").check()
    expect(page.locator("#reading")).to_contain_text("Drug treats → any span")
    page.get_by_role("group", name="To", exact=True).get_by_label("Disease").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="treats")).to_contain_text("Drug → Disease")


def test_a_new_attribute_gets_its_settings_at_once_and_a_default_follows_the_typing(browse, lead):
    page = browse(lead, LABEL)
    lines = page.get_by_label("Attributes", exact=True)
    page.get_by_label("Default: severity").select_option("mild")
    lines.fill("severity: mild, severe\nside: left, right")
    page.get_by_label("Required: side").check()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_label("Edit Disease").click()
    for typed in ("sl", "slight"):
        lines.fill(f"severity: {typed}, severe\nside: left, right")
        expect(page.get_by_label("Default: severity").locator(":checked")).to_have_text(typed)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row", name="Disease")).to_contain_text("severity (starts as “slight”) · side (required)")


def test_the_vocabulary_that_fits_a_typed_name_comes_first_in_a_list_that_stays_open(browse, lead):
    page = browse(lead, "/p/trial/settings/labels/new/")
    page.get_by_text("Vocabulary and concept ids").click()
    page.get_by_label("Name", exact=True).fill("Gene")
    first = page.locator(".many-choices label").first
    expect(first).to_contain_text("HGNC")
    expect(first).to_be_visible()
