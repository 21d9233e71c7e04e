"""Categories, and the values that a scheme gives by default or requires."""

from playwright.sync_api import expect

from annotator.text import Attribute, Category, Label, Span
from annotator.text.label import Group

RELEVANCE = Group("Relevance", one_of=True, required=True)
CATEGORIES = (
    Label("Relevant", kind="category", group=RELEVANCE),
    Label("Irrelevant", kind="category", group=RELEVANCE),
    Label("Urgent", kind="category"),
)


def test_a_project_of_categories_takes_a_key_and_enter_for_a_document(desk, relabel):
    relabel(*CATEGORIES)
    at = desk("gout", ("asthma", Category("1")), ("fever", Category("1")), "cough")
    at.press("2 Enter 1 Enter 2 3 Enter")
    assert [at.categories(position) for position in (1, 2, 3)] == [["2"], ["1"], ["2", "3"]]
    assert at.logged(3) == [("relabel", "categorise keys"), ("add", "categorise keys"), ("submit", "")]
    at.click("cough").press("Enter").sees("This document still needs a category for Relevance.")
    expect(at.page.locator(".label-menu")).to_have_count(0)
    expect(at.page.locator(".palette .missing")).to_contain_text("Irrelevant")
    assert at.serious_faults() == []
    assert at.button("Irrelevant", ".palette").press("Enter").saved(4).state == "finished"


def test_a_category_is_one_key_whatever_is_selected(desk, relabel):
    relabel(Label("Drug"), *CATEGORIES, Label("With", kind="relation", key="w"))
    at = desk(("aspirin and heparin", Span(0, 7, "1"), Span(12, 19, "1"))).press("Tab 2 ArrowRight 3 Tab ' 4")
    assert (at.categories(), at.marked()) == (["3", "4"], ["aspirin:1", "heparin:1"])
    at.sees("Categories: Irrelevant, Urgent").button("Urgent", ".active .statements")
    assert at.press("Backspace").categories() == ["3"]


def test_enter_leads_to_each_missing_value_and_a_default_needs_no_key(desk, relabel):
    status = Attribute("status", ("taken", "stopped"), required=True, default="taken")
    relabel(
        Label("Drug", attributes=(status, Attribute("by", ("mouth",), required=True), Attribute("who", required=True)))
    )
    at = desk("aspirin daily").press("ArrowRight 1 ArrowRight Enter").sees("“aspirin” still needs a value for by.")
    at.sees("⇧C", ".choices.missing").press("Shift+C Enter")
    expect(at.page.locator(".missing input")).to_be_focused()
    sheet = at.press("m e Enter Enter").saved()
    assert sheet.state == "finished"
    assert sheet.annotations.spans[0].attributes == {"status": "taken", "by": "mouth", "who": "me"}


def test_a_finish_that_waited_offline_comes_back_when_more_is_required(desk, relabel, project):
    at = desk("gout", "asthma")
    at.page.context.set_offline(True)
    at.press("ArrowRight 1 Enter").sees("2 changes waiting")
    relabel(*project.scheme.labels, *CATEGORIES)
    at.page.context.set_offline(False)
    at.sees("it needs a category of “Relevance”").sees("0 of 2").sees("Irrelevant", ".palette")
    assert (at.saved().state, at.marked()) == ("open", ["gout:1"])
    assert at.button("Go to the document").press("4 Enter").saved().state == "finished"


def test_a_project_of_spans_hears_nothing_of_links_or_categories(desk):
    at = desk(("gout", Span(0, 4, "1"))).press("Tab ' ?").sees("Next span", "dialog")
    words = at.page.locator("#workspace").inner_text().lower()
    assert "link" not in words
    assert "categor" not in words
