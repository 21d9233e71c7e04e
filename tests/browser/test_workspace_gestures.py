"""Each correction by keys alone and by pointer alone. The labels are 1 Disease, 2 Drug and 3 Abbreviation."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from annotator.text import Attribute, Label, Span

TEXT = "severe gout flare after aspirin"
GOUT = (TEXT, Span(7, 11, "2", source="list"))

FROM_A_FRESH_LOAD = [
    ("Tab Backspace", [], [("remove", "remove keys")]),
    ("Shift+Tab Delete", [], [("remove", "remove keys")]),
    ("Tab 1", ["gout:1"], [("relabel", "relabel keys")]),
    ("Shift+ArrowRight 1", ["severe:1", "gout:2"], [("add", "add keys")]),
    ("ArrowRight 1", ["severe:1", "gout:2"], [("add", "add keys")]),
    ("ArrowLeft 2", ["gout:2", "aspirin:2"], [("add", "add keys")]),
    ("Tab Shift+ArrowRight", ["gout flare:2"], [("resize", "resize keys")]),
    ("Tab Control+Shift+ArrowLeft", ["severe gout:2"], [("resize", "resize keys")]),
    ("Tab Alt+Shift+ArrowLeft", ["gou:2"], [("resize", "resize keys")]),
    ("Tab = 3", ["gout:2", "gout:3"], [("add", "add keys")]),
    ("Tab End +", ["gout aspirin:2"], [("resize", "fragment keys")]),
    ("Tab End + -", ["gout:2"], [("resize", "fragment keys")] * 2),
    ("Tab / d i s Enter", ["gout:1"], [("relabel", "relabel keys")]),
    ("Control+a 1", [f"{TEXT}:1"], [("remove", "add keys"), ("add", "add keys")]),
    ("/ f l a Space a Enter 1", ["gout:2", "flare after:1"], [("add", "add keys")]),
    ("Tab Space", ["gout:2"], []),
    (
        "Tab 1 Control+z Control+Shift+Z",
        ["gout:1"],
        [("relabel", "relabel keys"), ("relabel", "undo keys"), ("relabel", "redo keys")],
    ),
]


def test_every_gesture_by_keys_is_saved_and_logged_with_its_name(desk):
    at = desk(*[GOUT] * len(FROM_A_FRESH_LOAD))
    for position, (keys, marked, logged) in enumerate(FROM_A_FRESH_LOAD, 1):
        assert (at.press(keys).marked(position), at.logged(position)) == (marked, logged), keys
        assert at.press("Enter").saved(position).state == "finished"
    at.sees("That was the last one")


def test_a_mouse_alone_adds_relabels_resizes_removes_and_finishes(desk):
    at = desk(GOUT)
    assert at.click("aspirin").button("Drug", ".label-menu").marked() == ["gout:2", "aspirin:2"]
    at.page.locator(".tag").first.click()
    assert at.button("Disease", ".label-menu").marked() == ["gout:1", "aspirin:2"]
    for edge, word in (("end", "flare"), ("start", "severe")):
        knob = at.page.locator(f".handle[data-edge={edge}]").bounding_box()
        at.pull((knob["x"] + 9, knob["y"] + 8), (at.middle(word)[0], knob["y"] + 8))
    assert at.button("mild").saved().annotations.spans[0] == Span(0, 17, "1", attributes={"severity": "mild"})
    assert at.click("aspirin", button="right").marked() == ["severe gout flare:1"]
    assert len(at.button("Undo").marked()) == 2
    assert len(at.button("Redo").marked()) == 1
    at.page.locator(".tag").hover()
    at.page.locator(".cross").click()
    assert at.button("Done").saved().state == "finished"
    gestures = ["add", "relabel", "resize", "resize", "attribute", "remove", "undo", "redo", "remove"]
    assert [gesture for _, gesture in at.logged()] == [*(f"{name} pointer" for name in gestures), ""]


def test_a_double_click_or_a_drag_then_a_key_adds(desk):
    at = desk(GOUT)
    at.click("aspirin", click_count=2).press("2")
    at.drag("after").press("1").drag("flare").press("1")  # right beside a selected span's handle
    assert at.marked() == ["gout:2", "flare:1", "after:1", "aspirin:2"]
    assert at.drag("vere", "fl").press("1").marked() == ["severe gout flare:1", "after:1", "aspirin:2"]
    assert at.click("gout", click_count=3).press("2").marked() == [f"{TEXT}:2"]


def test_with_a_label_held_each_drag_or_click_adds(desk):
    at = desk(TEXT).button("Disease", ".palette").drag("gout", "flare").press("2").click("aspirin")
    assert at.marked() == ["gout flare:1", "aspirin:2"]
    at.press("2").page.keyboard.down("3")
    at.drag("severe").page.keyboard.up("3")
    assert at.click("after").marked() == ["severe:3", "gout flare:1", "aspirin:2"]


def test_a_mouse_takes_single_characters_and_joins_fragments(desk):
    at = desk("antithrombin in lung and skin cancer")
    assert at.drag("thrombin", holding="Alt").press("2").marked() == ["thrombin:2"]
    assert at.click("lung").press("1").click("cancer").button("Join to").marked()[1] == "lung cancer:1"
    assert at.drag("anti", holding="Control").marked() == ["antithrombin lung cancer:1"]
    assert at.button("antithrombin", ".aside").marked() == ["lung cancer:1"]


def test_a_finger_labels_and_removes(desk):
    at = desk(GOUT, has_touch=True, viewport={"width": 1024, "height": 768})
    at.page.touchscreen.tap(*at.middle("aspirin"))
    at.page.locator(".label-menu").get_by_role("button", name="Drug").tap()
    at.page.touchscreen.tap(*at.middle("gout"))
    at.page.get_by_role("button", name="Remove").tap()
    assert at.marked() == ["aspirin:2"]
    assert at.page.evaluate("document.documentElement.scrollWidth") == 1024


def test_attributes_are_chosen_and_typed_by_keys(desk, relabel):
    relabel(Label("Dose", attributes=(Attribute("kind", ("daily", "once")), Attribute("amount"), Attribute("unit"))))
    at = desk(("take 20 mg", Span(5, 10, "1")), "next").press("Tab Shift+B , 2 0 Enter m g Enter Enter")
    assert at.saved().annotations.spans[0].attributes == {"kind": "once", "amount": "20", "unit": "mg"}
    assert at.saved().state == "finished"


def test_a_suggestion_looks_different_until_it_is_touched_or_the_document_is_finished(desk):
    at = desk((TEXT, Span(7, 11, "1"), Span(24, 31, "2")))
    expect(at.page.locator(".tentative")).to_have_count(2)
    expect(at.press("Tab Space").page.locator(".tentative")).to_have_count(1)
    expect(at.press("Enter ArrowUp").page.locator(".mark.span:not(.tentative)")).to_have_count(2)


def test_the_keys_work_on_a_spanish_keyboard(desk):
    at = desk(GOUT)
    session = at.page.context.new_cdp_session(at.page)
    for key, code, title in (("/", "Digit7", "Find a label"), ("?", "Minus", "Keys")):
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "modifiers": 8})
        at.sees(title, "dialog h2").press("Escape")
    assert at.press("Tab 1").marked() == ["gout:1"]


def test_escape_leaves_the_text_so_that_tab_reaches_everything_else(desk):
    at = desk(GOUT).press("Tab Escape")
    reached = set()
    for _ in range(15):
        reached.add(at.press("Tab").page.evaluate("document.activeElement.textContent.trim()"))
    assert {"1Disease", "Search my work"} <= reached


@pytest.mark.parametrize(
    ("text", "first_dragged", "last_dragged", "offsets"),
    [
        ("🙂 has asthma", "asthma", None, (6, 12)),
        ("No fever.\r\nHas gout.", "gout", None, (15, 19)),
        ("type  2 diabetes", "type", "diabetes", (0, 16)),
        ("has gout  now", "gout  ", None, (4, 8)),
        ("chest\npain", "chest", "pain", (0, 10)),
        ("Title\r\n\r\n\nHas gout.", "gout", None, (14, 18)),
        ("يعاني من السكري منذ 2019", "السكري", None, (9, 15)),
    ],
)
def test_awkward_texts_get_the_right_offsets_and_stay_as_they_are(desk, text, first_dragged, last_dragged, offsets):
    at = desk(text)
    before = at.box(first_dragged)
    assert at.drag(first_dragged, last_dragged).press("1").spans() == [(*offsets, "1")]
    assert at.box(first_dragged) == before
    assert at.page.locator(".words").text_content() == at.saved().document.text == text


def test_nested_spans_show_the_text_once_and_leave_the_offsets_right(desk):
    at = desk(("lung cancer or gout", Span(0, 4, "3"), Span(0, 11, "1")))
    assert at.drag("gout").press("1").spans()[-1] == (15, 19, "1")
    assert at.page.locator(".words").all_text_contents() == ["lung cancer or gout"]
    assert at.click("lung").press("Backspace").marked() == ["lung cancer:1", "gout:1"]


def test_a_number_and_its_unit_can_be_marked_apart(desk):
    assert desk("10mg").drag("10").press("1").drag("mg").press("2").spans() == [(0, 2, "1"), (2, 4, "2")]


def test_long_names_on_short_words_cover_nothing(desk, relabel):
    names = [f"A name of thirty characters: {number}" for number in "123"]
    relabel(*map(Label, names))
    at = desk(("Na K Cl\nbelow", Span(0, 2, "1"), Span(3, 4, "2"), Span(5, 7, "3")))
    tags = at.page.locator(".tag")
    expect(tags).to_have_text(names)
    assert tags.evaluate_all("tags => tags.every((tag) => tag.scrollWidth <= tag.clientWidth)")
    boxes = [*(tag.bounding_box() for tag in tags.all()), at.box("Na"), at.box("below")]
    assert all(a["y"] + a["height"] <= b["y"] or b["y"] + b["height"] <= a["y"] for a, b in combinations(boxes, 2))


def test_repeat_says_how_many_takes_whole_words_and_is_one_undo(desk):
    at = desk("flu, fluid, flu").press("ArrowRight 1").sees("Same change at 1 more mention")
    assert at.press(".").spans() == [(0, 3, "1"), (12, 15, "1")]
    assert at.press("Control+z").spans() == [(0, 3, "1")]


def test_an_overlap_in_a_fragment_is_merged(desk):
    at = desk(("lung cancer", Span(0, 11, "1"))).press("Tab End +")
    assert at.saved().annotations.spans == (Span(0, 11, "1"),)


def test_the_far_end_of_a_long_text_is_reached_drawn_and_edited(desk):
    text = "🙂 Some words on gout. " * 2000 + "The last is asthma"
    at = desk((text, Span(16, 20, "1"), Span(len(text) - 6, len(text), "2")))
    expect(at.press("Shift+Tab").page.locator(".mark.selected")).to_be_in_viewport()
    assert at.press("1").drag("last").press("2").marked() == ["gout:1", "last:2", "asthma:1"]
    assert "".join(at.page.locator(".words").all_text_contents()) == text


def test_marks_follow_their_words_when_the_window_changes(desk):
    at = desk(("filler " * 14 + "gout", Span(98, 102, "1")))
    at.page.set_viewport_size({"width": 1024, "height": 768})
    covered = """(word) => {
      const { x, y } = document.querySelector(".mark").getBoundingClientRect();
      return Math.hypot(x - word.x, y - word.y) < 1;
    }"""
    at.page.wait_for_function(covered, arg=at.box("gout"))
    assert at.click("gout").press("2").marked() == ["gout:2"]
