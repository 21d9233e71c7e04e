"""The page keeps a worksheet's relations and categories whole while its spans are edited."""

import pytest

from annotator.actions import schemes
from annotator.text import Annotations, Category, Label, Relation, Scheme, Span
from annotator.text.edits import Edit
from metrics import log
from tests.support import save

GOUT, ASPIRIN = Span(0, 4, "1"), Span(11, 18, "2")
CAUSES, RELEVANT = Relation("4", ASPIRIN.key, GOUT.key), Category("5")


@pytest.fixture
def at(desk, project):
    more = Label("Causes", id="4", kind="relation"), Label("Relevant", id="5", kind="category")
    project.scheme = Scheme((*project.scheme.labels, *more))
    project.save()
    return desk(("gout after aspirin", GOUT, ASPIRIN, CAUSES, RELEVANT))


def test_a_link_follows_its_span_goes_with_it_and_returns_on_undo(at, project):
    longer = GOUT.replace(end=10)
    assert at.press("Tab Shift+ArrowRight").saved().annotations.relations == (CAUSES.replace(tail=longer.key),)
    assert at.press("Backspace").saved().annotations == Annotations.of([ASPIRIN, RELEVANT])
    schemes.merge_label(project, "1", into="3")
    at.comes_back().press("Control+z Control+z")
    assert at.marked() == ["gout:1", "aspirin:2"]
    assert at.saved().annotations == Annotations.of([GOUT, ASPIRIN, CAUSES, RELEVANT])
    assert list(log.differences(at.assignment.batch)) == []


def test_an_offline_change_moves_the_link_that_was_made_elsewhere_meanwhile(at):
    sheet = at.saved()
    at.page.context.set_offline(True)
    at.press("Tab 3").sees("1 change waiting")
    save(sheet, "edit", Edit(CAUSES, Relation("4", GOUT.key, ASPIRIN.key)))
    at.page.context.set_offline(False)
    assert at.saved().annotations.relations == (Relation("4", GOUT.replace(label="3").key, ASPIRIN.key),)
    assert at.page.locator(".alert").count() == 0
    assert list(log.differences(at.assignment.batch)) == []
