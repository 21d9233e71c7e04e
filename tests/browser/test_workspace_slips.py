"""A slip of the hand finishes nothing unseen and loses nothing. The labels are 1 Disease, 2 Drug and 3 Abbreviation."""

import time

import pytest
from playwright.sync_api import expect

from annotator.actions.rounds import reopen
from annotator.text import Attribute, Label, Span
from tests.browser.desk import Desk, address
from tests.support import finish, opened

SHORT, LONG = "gout after aspirin", "Some words on gout. " * 30


def states(at):
    at.saved()
    return list(at.assignment.worksheets.order_by("position").values_list("state", flat=True))


def enter(at, *events):
    """Enter goes "down", comes "up" or is "held", each at its millisecond, however slow this computer is."""
    session, start = at.page.context.new_cdp_session(at.page), time.time() + 5
    for what, ms in events:
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "timestamp": start + ms / 1000}
        how = {"type": "keyUp"} if what == "up" else {"type": "keyDown", "text": "\r", "autoRepeat": what == "held"}
        session.send("Input.dispatchKeyEvent", key | how)
    return at


@pytest.mark.parametrize("text", [SHORT, LONG], ids=["list", "reading"])
def test_a_double_click_on_done_finishes_one_document(desk, text):
    at = desk(*[text] * 8).press("ArrowDown " * 4)
    at.page.get_by_role("button", name="Done").dblclick()
    assert states(at)[4:6] == ["finished", "open"]
    at.sees("6", ".active .number")


@pytest.mark.parametrize(
    ("events", "finished"),
    [
        ([("down", 0), ("up", 5), ("down", 12), ("up", 90)], 1),
        ([("down", 0), ("up", 130), ("down", 140), ("up", 145)], 1),
        ([("down", 0), ("held", 500), ("held", 530), ("up", 540)], 1),
        ([("down", 0), ("up", 500), ("down", 501), ("up", 530), ("down", 531), ("up", 550)], 1),
        ([("down", 0), ("up", 70), ("down", 140), ("up", 210), ("down", 280), ("up", 350)], 3),
    ],
    ids=["bounces going down", "bounces coming up", "held", "held on a remote desktop", "seven a second"],
)
def test_enter_finishes_as_many_documents_as_a_hand_pressed_it(desk, events, finished):
    assert states(enter(desk(*[SHORT] * 5), *events)).count("finished") == finished


def test_a_held_enter_that_sends_a_reason_goes_no_further(desk):
    at = desk(SHORT, SHORT).press("Shift+Enter w h y")
    assert states(enter(at, ("down", 0), ("up", 5), ("down", 12), ("held", 500), ("up", 510))) == ["skipped", "open"]


def test_a_finish_is_taken_back_by_undo_or_later_by_its_button_even_offline(desk):
    at = desk(SHORT, SHORT)
    at.page.context.set_offline(True)
    at.press("ArrowRight 1 Enter").sees("1 of 2").press("Control+z").sees("0 of 2").sees("1", ".active .number")
    at.page.context.set_offline(False)
    assert (states(at), at.marked()) == (["open", "open"], ["gout:1"])
    at.press("Enter Enter").button("Reopen the last document")
    assert states(at) == ["finished", "open"]
    assert states(at.press("ArrowUp").button("Mark as unfinished")) == ["open", "open"]
    assert [kind for kind, _ in at.logged()] == ["add", "submit", "unfinish", "submit", "unfinish"]


def test_repeating_a_new_span_leaves_the_mentions_that_have_its_label_alone(desk):
    mild = Span(0, 4, "1", attributes={"severity": "mild"}, concept="C1")
    severe = Span(6, 10, "1", attributes={"severity": "severe"})
    at = desk(("gout, gout, gout, gout", mild, severe)).press("End 1").sees("Same change at 1 more mention")
    assert at.press(".").saved().annotations.spans == (mild, severe, Span(12, 16, "1"), Span(18, 22, "1"))


def test_a_suggestion_s_details_go_with_its_words_and_undo_brings_them_back(desk, relabel):
    relabel(Label("Measure", attributes=(Attribute("amount"), Attribute("unit"))))
    offered = Span(0, 11, "1", attributes={"amount": "24-48", "unit": "horas"}, concept="C1", source="rule")
    at = desk(("24-48 horas", offered)).press("Tab Control+Shift+ArrowRight")
    assert at.saved().annotations.spans == (Span(3, 11, "1", attributes={"unit": "horas"}),)
    assert at.sees("amount “24-48”", ".alerts").button("Undo", ".alerts").saved().annotations.spans == (offered,)


def test_drawing_over_one_s_own_span_says_so_and_can_be_undone(desk):
    at = desk((SHORT, Span(11, 18, "2", source="list"))).press("End Shift+ArrowLeft 1")
    expect(at.page.locator(".alert")).to_have_count(0)
    at.press("Control+a 2").sees("This replaced what you had marked: “after aspirin”.")
    assert at.button("Undo", ".alerts").marked() == ["after aspirin:1"]
    expect(at.page.locator(".alert")).to_have_count(0)


def test_a_half_typed_question_outlasts_a_click_outside_and_a_reload_until_it_is_sent(desk):
    def ask():
        return at.press("Home").button("Ask the lead").page.locator("dialog textarea")

    at = desk(SHORT)
    ask().fill("Is this a")
    at.page.mouse.click(5, 5)
    expect(at.page.locator("dialog")).to_have_count(0)
    expect(ask()).to_have_value("Is this a")
    at.press("Escape").sees("What you wrote is kept").page.reload()
    ask().press_sequentially(" drug?")
    at.press("Enter").sees("Is this a drug?", ".aside")
    expect(ask()).to_have_value("")


def test_a_span_over_forty_thousand_characters_is_drawn(desk):
    at = desk("Some words on gout. " * 2000).press("Control+a 1")
    assert at.spans() == [(0, 39_998, "1")]
    assert at.drawn() == {"0,39998:1"}


def test_a_span_over_a_long_text_is_drawn_where_one_looks_and_not_all_at_once(desk):
    at = desk("Some words on gout. " * 5000).press("Control+a 1")
    middle = at.page.locator(".block").nth(20)
    expect(middle.locator(".mark")).to_have_count(0)
    middle.scroll_into_view_if_needed()
    expect(middle.locator(".mark.span").first).to_be_attached()


def test_what_an_offline_tab_of_the_earlier_round_did_reaches_the_next_round(desk, browse, project, first):
    old = desk(SHORT)
    finish(*opened(old.assignment))
    old.page.context.set_offline(True)
    old.press("ArrowRight 1")
    [again] = reopen(project, old.assignment.batch, note="")
    new = Desk(browse(first, address(again)), again)
    old.page.context.set_offline(False)
    old.saved()
    assert new.press("End 2 Enter").marked() == ["gout:1", "aspirin:2"]
