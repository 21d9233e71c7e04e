"""An open workspace follows what a lead does to the labels. They are 1 Disease, 2 Drug and 3 Abbreviation."""

import pytest
from playwright.sync_api import expect

from annotator.actions import schemes
from annotator.text import Attribute, Span

TEXT, GOUT = "gout after aspirin", Span(0, 4, "1", source="list")


def rename_severity(project):
    return schemes.change_label(project, "1", attributes=(Attribute("grade", ("mild", "severe")),)).id


def test_the_page_learns_of_a_merge_at_its_next_change_and_can_still_undo(desk, project):
    at = desk(TEXT)
    at.press("Home 1").saved()
    schemes.merge_label(project, "1", into="2")
    at.press("End 1").comes_to_draw({"0,4:2", "11,18:2"})
    expect(at.page.locator(".palette")).not_to_contain_text("Disease")
    assert at.press("Control+z Control+z").marked() == []


def test_undo_and_the_held_label_outlast_the_renaming_of_an_attribute(desk, project):
    at = desk((TEXT, GOUT))
    at.press("Tab Shift+A Shift+B Escape").button("Disease", ".palette").saved()
    today = rename_severity(project)
    at.comes_back().comes_to_draw({f"0,4:{today}"})
    assert at.click("aspirin").drawn() == {f"0,4:{today}", f"11,18:{today}"}
    undone = project.scheme.resolved(at.press("Control+z Control+z").saved().annotations)
    assert [span.attributes for span in undone.spans] == [{"grade": "mild"}]


def test_an_unsent_change_fits_after_a_renaming_and_another_tab_s_change(desk, project):
    at = desk((TEXT, GOUT))
    other = at.another_tab()
    at.page.route("**/sync/", lambda route: route.abort())
    at.press("Tab Shift+A")
    other.press("End 2").saved()
    today = rename_severity(project)
    at.page.unroute("**/sync/")
    at.comes_back().comes_to_draw({f"0,4:{today}", "11,18:2"})
    assert [span.attributes for span in project.scheme.resolved(at.saved().annotations).spans] == [
        {"grade": "mild"},
        {},
    ]
    expect(at.page.locator(".alert")).to_have_count(0)


def test_a_removal_that_crosses_the_undoing_of_a_merge_is_not_dropped_in_silence(desk, project):
    at = desk((TEXT, GOUT), (TEXT, GOUT))
    schemes.merge_label(project, "1", into="2")
    at.comes_back().comes_to_draw({"0,4:2"})
    schemes.undo_merge(project, "1")
    at.press("Tab Backspace").sees("your change to “gout” was not made")
    assert at.button("Make it anyway").marked() == []
    at.press("ArrowDown").comes_to_draw({"0,4:1"})


@pytest.mark.parametrize(
    ("while_merged", "label"), [("Control+z Control+Shift+z", "1"), ("Shift+ArrowRight Control+z", "2")]
)
def test_undo_skips_no_step_once_a_merge_is_undone(desk, project, while_merged, label):
    at = desk(TEXT)
    at.press("End 3 Home 1").saved()
    schemes.merge_label(project, "1", into="2")
    at.comes_back().comes_to_draw({"0,4:2", "11,18:3"})
    at.press(while_merged).saved()
    schemes.undo_merge(project, "1")
    at.comes_back().sees("Disease", ".palette")
    before = at.marked()
    assert at.press("Control+z").marked() == ["aspirin:3"]
    assert at.press("Control+Shift+z").marked() == before == [f"gout:{label}", "aspirin:3"]
