"""What a hand does by habit loses no link, and the page offers only what can be done, on any screen."""

import pytest
from playwright.sync_api import expect

from annotator.models import Worksheet
from annotator.text import Label, Relation, Span
from tests.browser.link_cast import GOUT, HAS, HIGH, LABELS, METFORMIN, NOTE, TEXT

CID = Label("CID", kind="relation", between="concepts", heads=("Drug",), tails=("Illness",))
ABSTRACT = (
    TEXT + " word" * 900,
    METFORMIN.replace(concept="M", source="list"),
    GOUT.replace(concept="G", source="list"),
    Relation("7", "M", "G"),
)
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


@pytest.fixture(autouse=True)
def _scheme(relabel):
    relabel(*LABELS, CID)


def test_a_click_selects_once_a_key_has_made_a_link(desk):
    at = desk(NOTE).press("Tab ' 1").click("10 mg").sees("10 mg: Dose", "[aria-live]")
    assert at.links() == {"metformin 4 500 mg"}


def test_the_key_of_a_linked_end_removes_nothing_and_backspace_names_what_it_removes(desk):
    at = desk(("metformin 500 mg", METFORMIN, HIGH)).press("Tab ' 1 Tab ' 1").sees("You have this link already")
    assert at.links() == {"metformin 4 500 mg"}
    assert at.press("Backspace").sees("This removed a link: “metformin has dose 500 mg”.").links() == set()
    assert at.button("Undo", ".alerts").links() == {"metformin 4 500 mg"}


def test_a_suggested_link_is_on_the_first_key(desk):
    at = desk((*NOTE, Relation("6", METFORMIN.key, NOTE[3].key))).press("Tab ' 1")
    assert at.links() == {"metformin 6 lisinopril"}
    expect(at.page.locator(".statement.tentative")).to_have_count(0)


def test_a_concept_keeps_its_links_through_a_resize_and_is_named_by_its_words(desk):
    at = desk(ABSTRACT).press("Tab Tab Alt+Shift+ArrowLeft").sees("Check that this still fits the new words: “gout”.")
    assert at.links() == {"M 7 G"}
    assert at.drag("for gout").press("3").links() == {"M 7 G"}
    at.press("Backspace").sees("This removed a link: “metformin CID for gout”.")


def test_a_suggested_link_stays_one_when_its_span_is_resized_and_a_kept_one_stays_kept(desk):
    at = desk((*NOTE, HAS)).press("Tab Tab Shift+ArrowLeft")
    suggested = at.page.locator(".active .statement.tentative")
    expect(suggested).to_have_count(1)
    at.saved()
    at.page.reload()
    expect(suggested).to_have_count(1)
    at.press("Shift+ArrowDown Space Shift+Tab Alt+Shift+ArrowLeft").sees("metformin has dose 50", ".active")
    expect(suggested).to_have_count(0)


def test_refusals_are_one_card_that_folds(desk, project, relabel):
    at = desk(NOTE, NOTE)
    relabel(*(one.replace(tails=("Illness",)) if one.id == "4" else one for one in project.scheme.labels))
    at.page.context.set_offline(True)
    at.press("Tab ' 1 ArrowDown Tab ' 1").page.context.set_offline(False)
    at.sees("2 changes need your attention").sees("In document 2, your change to “metformin has dose 500 mg”")
    expect(at.page.locator(".alert")).to_have_count(1)
    assert at.serious_faults() == []
    at.page.locator(".conflicts summary").click()
    expect(at.press("Tab").page.locator(".conflict").first).to_be_hidden()


def test_the_grid_has_its_own_keys_and_leaves_the_text_where_it_is(desk):
    at = desk(ABSTRACT).press("Tab / b e t w Enter").sees("Move between the boxes", ".now")
    assert at.press("Backspace").links() == set()
    assert len(at.spans()) == 2
    assert at.page.locator(".desk").evaluate("(desk) => desk.scrollTop") == 0
    at.press("Escape").sees("Move the end", ".now")


def test_only_a_link_that_may_be_reversed_offers_it(desk):
    at = desk((*NOTE, HAS, Relation("6", METFORMIN.key, NOTE[3].key))).press("Shift+ArrowDown")
    expect(at.page.locator(".now")).not_to_contain_text("Reverse")
    at.press("Shift+ArrowDown").sees("Reverse the link", ".now")


def test_a_locked_document_offers_no_change(desk):
    at = desk((*NOTE, HAS), NOTE).press("Tab ' 1 Enter ArrowUp")
    Worksheet.objects.filter(id=at.saved().id).update(purpose="training")
    at.comes_back()
    at.page.mouse.click(*at.middle_of(".tag"))
    expect(at.page.locator(":is(.drop, .cross, .handle, .label-menu):visible")).to_have_count(0)
    for words in ("Remove", "Link it", "Undo"):
        expect(at.page.locator(".now, .at-hand").filter(has_text=words)).to_have_count(0)


def test_a_phone_has_the_text_the_headings_and_the_whole_menu_on_its_screen(desk):
    at = desk(ABSTRACT, **PHONE)
    at.page.touchscreen.tap(*at.middle_of(".tag"))
    menu = at.page.locator(".label-menu").bounding_box()
    assert menu["x"] + menu["width"] <= at.page.evaluate("document.documentElement.scrollWidth") == 390
    expect(at.page.locator(".grids")).to_be_hidden()
    expect(at.page.locator(".palette .group h2")).to_be_visible()


def test_the_names_of_crowded_arcs_stay_between_the_lines(desk):
    doses = [Span(10 + 2 * n, 11 + 2 * n, "2") for n in range(6)]
    links = [Relation("4", METFORMIN.key, dose.key) for dose in doses]
    at = desk(("metformin 1 2 3 4 5 6", METFORMIN, *doses, *links), **PHONE).press("Tab")
    at.page.locator(".arc-name").first.wait_for()
    assert len(set(at.page.locator(".arc-name").evaluate_all("(all) => all.map((one) => one.offsetTop)"))) == 1
