"""Attributes' defaults, and what must be there before a document is finished."""

import pytest
from django.utils import translation

from annotator.actions import saving, schemes
from annotator.actions.suggestions import store_suggestions
from annotator.text import Annotations, Attribute, Category, Group, Label, Relation, Span
from annotator.text.edits import Edit
from metrics import log
from tests.support import add_batches, finish, give, opened, save

GOUT, ASPIRIN = Span(0, 4, "1"), Span(11, 18, "2")
MILD = GOUT.replace(attributes={"severity": "mild"})


def severity(project, name="severity", **settings):
    return schemes.change_label(project, "1", attributes=(Attribute(name, ("mild", "severe"), **settings),))


def suggested(project, *annotations):
    [batch] = add_batches(project, ["gout after aspirin"])
    store_suggestions({batch.documents.get().id: Annotations.of(annotations)}, "test")
    return batch


def test_a_refusal_names_a_preset_s_attribute_as_the_page_does(project, first):
    severity(project, "type", required=True)
    [sheet] = opened(*give([suggested(project, GOUT)], first))
    with translation.override("es"):
        assert save(sheet, "submit").reason.endswith("«gout» necesita un valor de «tipo».")


def test_a_document_is_not_finished_while_a_span_lacks_a_required_attribute(project, first):
    severity(project, required=True)
    [sheet] = opened(*give([suggested(project, GOUT, ASPIRIN)], first))
    refused = save(sheet, "submit")
    assert (sheet.state, refused.reason) == ("open", "Document 1 is not finished: “gout” needs a value for “severity”.")
    together = [
        saving.Change("a", sheet.id, "edit", 0, edits=(Edit(GOUT, MILD),)),
        saving.Change("b", sheet.id, "submit", 1),
    ]
    assert [outcome.status for outcome in saving.save_changes(project, first, together)] == ["applied", "applied"]


@pytest.mark.parametrize("answer", ["MESH:D006073", "NIL"])
def test_a_required_concept_is_an_id_or_the_finding_that_there_is_none(project, first, answer):
    schemes.change_label(project, "1", concept_ids="required")
    [sheet] = opened(*give([suggested(project, GOUT, ASPIRIN)], first))
    assert "“gout” needs a concept" in save(sheet, "submit").reason
    save(sheet, "edit", Edit(GOUT, GOUT.replace(concept=answer)))
    assert save(sheet, "submit").status == "applied"


def test_a_required_group_needs_one_of_its_own_categories_but_a_skip_needs_none(project, first):
    relevant = Label("Relevant", kind="category", group=Group("Relevance", required=True))
    schemes.add_labels(project, [relevant, Label("Review", kind="category")])
    [sheet] = opened(*give([suggested(project, Category("5"))], first))
    assert "needs a category of “Relevance”" in save(sheet, "submit").reason
    assert save(sheet, "skip").status == "applied"
    save(sheet, "edit", Edit(None, Category("4")))
    assert save(sheet, "submit").status == "applied"


def test_work_that_was_finished_before_the_requirement_stays_finished(project, first):
    [sheet] = opened(*give([suggested(project, GOUT)], first))
    finish(sheet)
    severity(sheet.batch.project, required=True)
    assert (save(sheet, "submit").status, sheet.state) == ("applied", "finished")


def test_everyone_sees_the_default_that_held_when_the_document_was_first_opened(project, first, second):
    severe = Span(5, 10, "1", attributes={"severity": "severe"})
    batch = suggested(project, GOUT, severe)
    severity(batch.project, default="mild")
    [mine] = opened(*give([batch], first))
    severity(batch.project, default="severe")
    [theirs] = opened(*give([batch], second))
    assert mine.shown.spans == theirs.shown.spans == (MILD, severe)
    assert list(log.differences(batch)) == []


@pytest.mark.parametrize("name", ["severity", "grade"])
def test_a_suggestion_keeps_its_links_when_it_gets_a_default_under_a_new_name(project, first, name):
    schemes.add_labels(project, [Label("Causes", kind="relation")])
    batch = suggested(project, GOUT, ASPIRIN, Relation("4", ASPIRIN.key, GOUT.key))
    severity(batch.project, name, default="mild")
    [sheet] = opened(*give([batch], first))
    gout, aspirin = sheet.shown.spans
    assert (gout.attributes, sheet.shown.relations) == ({name: "mild"}, (Relation("4", aspirin.key, gout.key),))
