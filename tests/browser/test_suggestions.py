"""A lead shapes the suggestions in the browser."""

from playwright.sync_api import expect

from annotator.models import StoredDocument
from tests.support import add_batches

PAGE = "/p/trial/suggestions/"


def file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content.encode()}


def settled_quotes(page):
    page.goto(PAGE)
    expect(page.locator("#refreshing:not([data-live])")).to_be_attached(timeout=20_000)
    document = StoredDocument.objects.get()
    return [span.quote(document.text) for span in document.suggestions.spans]


def test_dictionaries_terms_and_types(browse, lead, project, request):
    add_batches(project, ["gout, flu and a cold"])
    request.getfixturevalue("worker")
    page = browse(lead, PAGE)
    expect(page.get_by_text("No dictionaries or rules yet")).to_be_visible()
    expect(page.get_by_text("makes suggestions of its own")).to_be_visible()

    page.get_by_label("File").set_input_files(file("bad.txt", "gout"))
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("bad.txt, line 1: “gout” has no label")).to_be_visible(timeout=20_000)
    page.get_by_role("button", name="Dismiss").click()

    page.get_by_label("File").set_input_files(file("terms.csv", "term,id,tui\ngout,C1,T047\nflu,C2,T047"))
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="type table", exact=True).click()
    expect(page.get_by_text("Disease or Syndrome")).to_be_visible()
    page.get_by_label("Label of T047").select_option(label="Disease")
    expect(page.get_by_text("The row for T047 is saved")).to_be_visible()
    assert settled_quotes(page) == ["gout", "flu"]

    page.get_by_role("link", name="Look up a term").click()
    page.get_by_role("button", name="Mute flu").click()
    expect(page.get_by_role("button", name="Unmute flu")).to_be_visible()
    page.get_by_role("searchbox").fill("cold")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No term matches “cold”")).to_be_visible()
    page.get_by_label("Label", exact=True).select_option(label="Disease")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("“cold” is now suggested as Disease")).to_be_visible()
    assert settled_quotes(page) == ["gout", "cold"]

    page.get_by_role("button", name="Switch off terms", exact=True).click()
    expect(page.get_by_text("“terms” is off")).to_be_visible()
    assert settled_quotes(page) == ["cold"]


def test_a_rule_shows_its_matches_as_it_is_typed(browse, lead, project, request):
    add_batches(project, ["<b>colitis</b> and type 2 diabetes"])
    request.getfixturevalue("worker")
    page = browse(lead, PAGE + "rules/new/")
    pattern, marks = page.get_by_label("Pattern", exact=True), page.locator("#trial mark")
    pattern.fill(r"(\w+itis")
    expect(page.locator("#trial")).to_contain_text("missing )")
    pattern.fill(r"\w+itis")
    expect(marks).to_have_text(["colitis"])
    expect(page.locator("#trial")).to_contain_text("<b>")

    page.get_by_label("spaCy token pattern").check()
    pattern.fill('[{"LOWER": "type"}, {"LIKE_NUM": true}]')
    expect(marks).to_have_text(["type 2"], timeout=60_000)
    assert not project.sources.exists()
    page.get_by_label("Name").fill("Types")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("“Types” is saved")).to_be_visible()
    assert settled_quotes(page) == ["type 2"]


def test_a_dictionary_under_a_name_in_use_is_replaced_by_choice_and_brought_back(browse, lead, project, request):
    add_batches(project, ["gout and flu"])
    request.getfixturevalue("worker")
    page = browse(lead, PAGE)
    for term in ("gout", "flu"):
        page.get_by_label("File").set_input_files(file("terms.csv", f"{term},Disease"))
        page.get_by_role("button", name="Upload").click()
        expect(page.get_by_role("link", name="terms", exact=True)).to_be_visible(timeout=20_000)
    page.get_by_role("button", name="Replace").click()
    expect(page.get_by_text("Deleted or replaced")).to_be_visible(timeout=20_000)
    assert settled_quotes(page) == ["flu"]
    page.get_by_role("button", name="Bring back terms").click()
    expect(page.get_by_text("“terms” is back")).to_be_visible()
    assert settled_quotes(page) == ["gout"]
