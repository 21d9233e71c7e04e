"""Making, reading and changing links, by keys, by mouse and by finger."""

import pytest
from playwright.sync_api import expect

from annotator.actions import schemes
from annotator.text import Label, Relation, Span
from annotator.text.edits import Edit
from metrics import log
from tests.browser.link_cast import GOUT, HAS, HIGH, LABELS, LISINOPRIL, METFORMIN, NOTE, TEXT
from tests.support import save

# Where the arc begins and ends, in the viewport.
ARC_ENDS = """(path) => [0, path.getTotalLength()].map((length) =>
  path.getPointAtLength(length).matrixTransform(path.getScreenCTM())).map(({ x, y }) => [x, y])"""


@pytest.fixture(autouse=True)
def _scheme(relabel):
    relabel(*LABELS)


def test_a_usual_link_is_two_keys_from_either_end(desk):
    at = desk(NOTE).press("Tab ' 1 Shift+Tab Shift+Tab ' 1")
    assert at.links() == {"metformin 4 500 mg", "lisinopril 4 10 mg"}
    assert at.logged() == [("add", "link keys")] * 2
    at.sees("metformin has dose 500 mg", ".active .statements")


def test_keys_stay_while_one_span_gets_several_links_and_slips_do_not_touch_the_span(desk):
    at = desk(NOTE).press("' 1")
    expect(at.page.locator(".badge")).to_have_text(["1", "2", "3"])
    at.sees("1: metformin has dose 500 mg", "[aria-live]").press("1 3 2").sees("Which link?").press("r")
    assert at.links() == {"metformin 4 500 mg", "metformin 4 10 mg", "metformin 6 lisinopril"}
    assert at.press("Backspace Backspace 9").links() == {"metformin 4 500 mg"}
    assert at.press("Control+z Enter").links() == {"metformin 4 500 mg", "metformin 4 10 mg"}
    assert at.saved().state == "finished"
    assert len(at.spans()) == 5


def test_a_link_is_relabelled_reversed_and_removed_offline_and_undone(desk):
    at = desk((*NOTE, Relation("5", METFORMIN.key, LISINOPRIL.key, source="Rules")))
    at.page.context.set_offline(True)
    at.press("Shift+ArrowDown").sees("Suggested by Rules", ".origin").sees("(suggested)", "[aria-live]")
    at.press("'").sees("“With” has no direction").press("d").sees("“Has_Dose” leads only from Drug to Dose.")
    at.press("r ' Backspace Control+z").page.context.set_offline(False)
    assert at.links() == {"lisinopril 6 metformin"}
    assert [gesture for _, gesture in at.logged()] == ["relabel keys", "reverse keys", "remove keys", "undo keys"]
    assert list(log.differences(at.assignment.batch)) == []


def test_tab_stops_at_a_suggested_link_until_it_is_kept(desk):
    at = desk((*NOTE, HAS)).press("Tab Tab Tab").sees("Link: metformin has dose 500 mg", "[aria-live]")
    expect(at.press("Space").page.locator(".statement.tentative")).to_have_count(0)
    at.press("Shift+Tab").sees("500 mg: Dose", "[aria-live]")


def test_a_drag_from_a_name_links_and_one_over_words_still_selects(desk):
    at = desk(NOTE)
    at.pull(at.middle_of(".tag"), at.middle("gout")).sees("Drug cannot be linked with Illness.")
    assert at.pull(at.middle_of(".tag"), at.middle("500")).links() == {"metformin 4 500 mg"}
    at.pull(at.middle_of(".tag", 2), at.middle("metformin")).button("lisinopril replaces metformin", ".label-menu")
    assert at.links() == {"metformin 4 500 mg", "lisinopril 6 metformin"}
    at.page.locator(".arc-name").click(button="right")
    assert at.drag("lisinopril", "10 mg").press("3").marked()[2] == "lisinopril 10 mg:3"
    assert at.links() == {"metformin 4 500 mg"}


def test_a_finger_links_by_three_taps(desk):
    at = desk(NOTE, has_touch=True)
    at.page.touchscreen.tap(*at.middle_of(".tag"))
    at.page.locator(".label-menu").get_by_role("button", name="Link it").tap()
    at.page.touchscreen.tap(*at.middle("10 mg"))
    assert at.links() == {"metformin 4 10 mg"}


def test_removing_a_span_says_which_links_went(desk):
    at = desk((*NOTE, HAS)).press("Tab Backspace").sees("This removed a link: “metformin has dose 500 mg”.")
    assert at.button("Undo", ".alerts").links() == {"metformin 4 500 mg"}


def test_a_sentence_removes_its_link_and_leaves_the_span_selected(desk):
    at = desk((*NOTE, HAS)).press("Tab").button("Remove", ".active .statements")
    assert at.links() == set()
    assert at.press("' 2").sees("Which link?").press("Enter").links() == {"metformin 5 lisinopril"}


def test_an_arc_stays_on_its_spans_when_the_text_wraps_otherwise(desk):
    text = "metformin " + "word " * 600 + "500 mg"
    dose = Span(len(text) - 6, len(text), "2")
    at = desk((text + " more" * 200, METFORMIN, dose, Relation("4", METFORMIN.key, dose.key))).press("Tab")
    for width in (1440, 1000):
        at.page.set_viewport_size({"width": width, "height": 700})
        at.page.locator(".desk").evaluate("(desk) => desk.scrollBy(0, 900)")
        at.page.wait_for_timeout(300)
        ends = at.page.locator(".arc path").first.evaluate(ARC_ENDS)
        for end, words in zip(ends, ("metformin", "500"), strict=True):
            assert end == pytest.approx(at.middle(words), abs=22)


def test_spans_beyond_the_keys_get_them_in_turn(desk):
    doses = [Span(10 + 4 * n, 13 + 4 * n, "2") for n in range(40)]
    at = desk(("metformin " + " ".join(f"{n:02}g" for n in range(40)), METFORMIN, *doses))
    assert at.press("Tab ' + 4").links() == {"metformin 4 39g"}


def test_a_link_to_a_span_that_another_tab_resized_can_be_made_anyway(desk):
    at = desk(NOTE)
    sheet = at.saved()
    at.page.context.set_offline(True)
    at.press("Tab ' 1").sees("1 change waiting")
    save(sheet, "edit", Edit(HIGH, HIGH.replace(end=13)))
    at.page.context.set_offline(False)
    assert at.button("Make it anyway").links() == {"metformin 4 500"}


def test_the_page_follows_a_merge_and_a_narrower_scheme(desk, project, relabel):
    relabel(*LABELS, Label("Follows", kind="relation", heads=("Drug",), tails=("Drug",)))
    at = desk((*NOTE, Relation("7", METFORMIN.key, LISINOPRIL.key))).press("Shift+ArrowDown")
    schemes.merge_label(project, "7", into="6")
    at.comes_back().sees("Link: metformin replaces lisinopril", "[aria-live]")
    project.refresh_from_db()
    relabel(*(one.replace(tails=("Illness",)) if one.id == "4" else one for one in project.scheme.labels))
    at.press("Escape ' 1 2").sees("In document 1, your change to “metformin has dose 500 mg” could not be saved")
    assert at.comes_back().press("Escape ' 2").links() == {"metformin 7 lisinopril", "metformin 4 gout"}


def test_concepts_are_linked_in_a_grid_by_pointer_and_by_keys(desk, relabel):
    relabel(*LABELS[:3], Label("CID", kind="relation", between="concepts", heads=("Drug",), tails=("Illness",)))
    spans = METFORMIN.replace(concept="M"), LISINOPRIL.replace(concept="L"), GOUT.replace(concept="G")
    at = desk((TEXT, *spans, Relation("4", "M", "X"))).sees("not mentioned", ".concept-grid")
    assert at.button("lisinopril CID gout", ".concept-grid").links() == {"M 4 X", "L 4 G"}
    assert at.press("' 1 1").links() == {"M 4 X", "L 4 G", "M 4 G"}
    at.press("Escape / b e t w Enter ArrowRight Space ArrowDown ArrowLeft Space Escape")
    assert at.links() == {"M 4 G"}
    assert at.serious_faults() == []


def test_my_work_finds_documents_by_a_link(desk):
    at = desk((*NOTE, HAS), NOTE).press("Enter Enter")
    at.saved(2)
    at.button("My work").page.get_by_label("Label", exact=True).select_option("4")
    expect(at.page.locator("dialog .option")).to_have_count(1)


def test_the_tour_has_a_link_where_the_scheme_has_them(desk):
    at = desk(NOTE).button("Take the one-minute tour")
    at.press("Tab Tab Backspace Tab 1 Tab Shift+ArrowRight ArrowRight 2").sees("step 5 of 6")
    at.press("' 1").sees("step 6 of 6").press("Enter")
    assert at.sees("metformin", ".desk").links() == set()


@pytest.mark.parametrize(("colours", "more"), [("light", 0), ("dark", 100)])
def test_axe_finds_nothing_serious(desk, colours, more):
    note = (TEXT + " word" * more, *NOTE[1:], HAS)
    at = desk(note, note, color_scheme=colours)
    for keys in ("Tab", "Shift+ArrowDown", "Shift+Tab Shift+Tab '", "1", "Escape Escape ?"):
        assert at.press(keys).serious_faults() == [], keys
