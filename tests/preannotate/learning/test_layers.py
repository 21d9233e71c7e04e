"""Attributes, relations and categories, learned in a project."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from annotator.actions import projects, schemes
from annotator.models import Batch, Condition, Gold, Project, Worksheet
from annotator.text import Annotations, Attribute, Category, Document, Label, Span
from annotator.text.edits import Edit
from annotator.text.renaming import Renaming
from preannotate.actions.terms import add_term
from preannotate.layer_learner.context import Context
from preannotate.layer_learner.topics import LEARNED_LAYERS
from preannotate.learning import actions, examples, trainer
from preannotate.learning.majority import agreed_layers
from preannotate.learning.pinned import pinned_predictor
from preannotate.learning.status import status_of
from preannotate.models.learning import LayerSnapshot, Learning, TrainingExample
from tests.preannotate.layer_learner.cast import LABELS, SCHEME, note, notes, said
from tests.support import add_batches, finish, give, run_jobs, save, take

API = "/api/v1/projects/trial/"
NEW = note("new", family=True, heart=False)
each_layer = pytest.mark.parametrize("layer", LEARNED_LAYERS)


@pytest.fixture
def project(db):
    return projects.create_project(None, name="Trial", slug="trial", labels=LABELS)


@pytest.fixture
def taught(project):
    add_batches(project, notes(24), spans_as="gold")
    return project


def with_bare_spans(*documents):
    return [Document(one.id, one.text, tuple(span.key_only() for span in one.spans)) for one in documents]


def suggested(project, document=NEW, name=""):
    [batch] = add_batches(project, with_bare_spans(document.replace(id=name or document.id)))
    return project.scheme.named(batch.documents.get().suggestions)


def finish_as(sheet, document):
    """Replaces all that the worksheet has with the document's annotations, and submits it."""
    scheme = sheet.batch.project.scheme
    right = document.annotations.relabelled({label.name: label.id for label in scheme.active}.get)
    for edit in [
        *(Edit(one, None) for one in reversed(sheet.annotations.all)),
        *(Edit(None, one) for one in right.all),
    ]:
        assert save(sheet, "edit", edit).status == "applied"
    finish(sheet)
    assert run_jobs() == []


def offered(project, stored):
    """All that the document's pinned predictor says about its spans."""
    stored.refresh_from_db()
    bare = Annotations(tuple(span.key_only() for span in project.scheme.resolved(stored.given).spans))
    return pinned_predictor(project, stored).suggest(stored.text, bare, project.scheme)


def test_finished_work_reaches_the_next_unopened_documents_with_reasons(project, first):
    documents = [*notes(20), NEW]
    [assignment] = give(add_batches(project, with_bare_spans(*documents)), first)
    for position, document in enumerate(documents[:-1], 1):
        finish_as(take(assignment, position), document)
    shown = project.scheme.named(take(assignment, 21).shown)
    assert said(shown) == said(NEW.annotations)
    assert "mother" in shown.spans[0].proposed[0].reason
    assert "Dermatology" in shown.categories[0].reason
    assert (shown.relations[0].source, bool(shown.relations[0].reason)) == ("learner", True)


def test_cues_help_before_anything_is_learned(project):
    add_term(project, None, term="fever", label="Finding")
    [batch] = add_batches(project, ["She denies fever.", "She has fever."])
    denied, had = (one.suggestions.spans[0] for one in batch.documents.order_by("position"))
    assert (denied.attributes, had.attributes) == ({"Assertion": "Negated"}, {})
    assert denied.proposed[0].reason == "“denies” stands before it"
    guesses = pinned_predictor(project, batch.documents.first()).attributes(
        Context("No fever"), Span(3, 8, had.label), project.scheme
    )
    assert guesses["Assertion"].value == "Negated"


def test_what_a_file_suggests_stays(taught):
    given = NEW.replace(
        spans=(NEW.spans[0].replace(attributes={"Who": "patient"}), NEW.spans[1]), categories=(Category("Heart"),)
    )
    [batch] = add_batches(taught, [given])
    assert said(taught.scheme.named(batch.documents.get().suggestions)) == said(given.annotations)


@each_layer
def test_everyone_gets_the_same_and_nothing_learned_from_the_document(taught, first, second, layer):
    [batch] = add_batches(taught, with_bare_spans(NEW, *notes(12, seed=1)))
    one, other = give([batch], first, second)
    sheet, stored = take(one, 1), batch.documents.get(position=1)
    before, snapshots = offered(taught, stored), LayerSnapshot.objects.count()
    finish_as(sheet, note("new", treats=False).replace(text=NEW.text, spans=with_bare_spans(NEW)[0].spans))
    add_batches(taught, notes(16, seed=2), spans_as="gold")
    suggested(taught, name="later")
    assert LayerSnapshot.objects.count() > snapshots
    assert said(take(other, 1).shown)[layer] == said(sheet.shown)[layer] != []
    assert offered(taught, stored) == before
    assert said(before)[layer] == said(sheet.shown)[layer]


@each_layer
def test_a_document_with_imported_work_gets_nothing_learned(taught, first, layer):
    [batch] = add_batches(taught, with_bare_spans(NEW))
    assert said(batch.documents.get().suggestions)[layer]
    add_batches(taught, [NEW], spans_as="gold")
    actions.learn_afresh(taught)
    assert run_jobs() == []
    assert Gold.objects.filter(document__batch=batch).exists()
    assert not said(batch.documents.get().suggestions)[layer]
    assert not said(offered(taught, batch.documents.get()))[layer]


@each_layer
def test_a_scratch_worksheet_gets_none_of_it(taught, first, api_as, layer):
    [batch] = add_batches(taught, with_bare_spans(NEW))
    [assignment] = give([batch], first)
    assignment.worksheets.update(condition=Condition.SCRATCH)
    reply = api_as(first).post(f"{API}assignments/{assignment.id}/sync/", {"want": [assignment.worksheets.get().id]})
    assert said(batch.documents.get().suggestions)[layer]
    assert reply.json()["worksheets"]
    assert "learner" not in reply.content.decode()
    assert not Worksheet.objects.get(assignment=assignment).annotations


def test_it_is_frozen_with_the_learner_and_read_back_by_another_worker(taught):
    before = suggested(taught)
    actions.set_mode(taught, mode="frozen")
    assert run_jobs() == []
    contrary = [one.replace(relations=(), categories=(Category("Heart"),)) for one in notes(24, seed=3)]
    add_batches(taught, contrary, spans_as="gold")
    TrainingExample.objects.all().delete()
    trainer._trainers.clear()
    assert suggested(taught, name="later") == before
    assert said(before) == said(NEW.annotations)


def test_with_the_learner_off_there_is_none_of_it(taught):
    actions.set_mode(taught, mode="off")
    assert not any(said(suggested(taught)).values())
    assert pinned_predictor(taught, Batch.objects.last().documents.first()) is None
    assert not any(one.in_use for one in status_of(taught).labels)


def test_a_project_with_only_categories_learns_them(db):
    project = projects.create_project(None, name="Sorting", slug="sorting", labels=LABELS[-2:])
    add_batches(project, [Document(one.id, one.text, categories=one.categories) for one in notes(12)], spans_as="gold")
    assert said(suggested(project, Document("new", NEW.text)))["categories"] == ["Skin"]
    status = status_of(project)
    assert (status.documents, status.in_use, [one.label for one in status.labels]) == (12, True, ["Heart", "Skin"])


def test_a_project_with_only_spans_keeps_nothing_of_it(db):
    project = projects.create_project(None, name="Spans", slug="spans", labels=[Label("Disease"), Label("Drug")])
    add_batches(project, with_bare_spans(*notes(3)), spans_as="gold")
    suggested(project)
    with trainer.trainer_of(examples.learning_of(project)) as own:
        assert (own.examples_learned, own.layers) == (3, None)
    assert not LayerSnapshot.objects.exists()
    assert {one.layer for one in status_of(project).labels} == {"spans"}


def test_a_correction_of_only_a_category_is_learned(project, first):
    [assignment] = give(add_batches(project, with_bare_spans(NEW)), first)
    finish_as(sheet := take(assignment, 1), NEW)
    assert save(sheet, "edit", Edit(sheet.annotations.categories[0], None)).status == "applied"
    assert run_jobs() == []
    assert [len(one.layers.categories) for one in TrainingExample.objects.order_by("id")] == [1, 0]


def test_merged_categories_are_learned_as_one(taught):
    schemes.merge_label(
        taught, taught.scheme.find("Skin", "category").id, into=taught.scheme.find("Heart", "category").id
    )
    assert run_jobs() == []
    assert said(suggested(taught))["categories"] == ["Heart"]


def rename_who(project):
    """The two values swap their names, so an answer in the earlier words would be wrong."""
    renamed = [Renaming("Who", "Whose"), Renaming("Who", "kin", "patient"), Renaming("Who", "patient", "kin")]
    schemes.change_label(project, "1", attributes=(Attribute("Whose", ("kin", "patient")),), renamed=renamed)
    assert run_jobs() == []
    return NEW.replace(spans=(NEW.spans[0].replace(attributes={"Whose": "patient"}), NEW.spans[1]))


def test_a_frozen_learner_follows_renamings_and_merges(taught):
    actions.set_mode(taught, mode="frozen")
    assert run_jobs() == []
    right = rename_who(taught)
    assert said(suggested(taught)) == said(right.annotations)
    [whose] = (one for one in status_of(taught).labels if one.attribute == "Whose")
    assert (whose.score.final, whose.in_use) == (24, True)

    [helps] = schemes.add_labels(taught, [Label("Helps", kind="relation")])
    for name, kind, into in (("Treats", "relation", helps.id), ("Skin", "category", "5"), ("Disease", "span", "3")):
        schemes.merge_label(taught, taught.scheme.find(name, kind).id, into=into)
    trainer._trainers.clear()
    shown = suggested(taught, name="later")
    assert (said(shown)["attributes"], said(shown)["categories"]) == ([{"Whose": "patient"}], ["Heart"])
    assert [(link.label, link.tail[1]) for link in shown.relations] == [("Helps", "Finding")]


def test_an_opened_document_s_offers_follow_a_renaming(taught, first):
    [assignment] = give(add_batches(taught, with_bare_spans(NEW)), first)
    stored = take(assignment, 1).document
    right = rename_who(taught)
    assert said(taught.scheme.named(offered(taught, stored))) == said(right.annotations)


def test_copies_are_few_and_go_with_the_project(taught):
    for number in range(12):
        add_batches(taught, notes(1, seed=10 + number), spans_as="gold")
        suggested(taught, name=f"new{number}")
    assert 1 < LayerSnapshot.objects.count() <= 4
    Project.objects.filter(id=taught.id).delete()
    assert not LayerSnapshot.objects.exists()


def test_the_page_and_the_api_give_each_label_of_each_layer(taught, lead, api_as, pages_as):
    labels = {
        (one["layer"], one["label"], one["attribute"]): one
        for one in api_as(lead).get(f"{API}learner/").json()["labels"]
    }
    who, unused = labels["attributes", "Disease", "Who"], labels["attributes", "Finding", "Assertion"]
    assert (who["final"], who["in_use"]) == (24, True)
    assert min(who["precision"], who["recall"], labels["spans", "Drug", ""]["recall"]) > 0.7
    assert (unused["precision"], unused["recall"], unused["in_use"]) == (None, None, True)
    assert {layer for layer, _, _ in labels} == {"spans", *LEARNED_LAYERS}
    page = pages_as(lead).get("/p/trial/suggestions/learner/").text
    assert all(words in page for words in ("Disease: Who", "Treats", "Precision", "none suggested"))


def test_a_project_from_before_keeps_its_suggestions_until_asked(project, lead, api_as, pages_as):
    plain = projects.create_project(None, name="Spans", slug="spans", labels=[Label("Drug")])
    migration = import_module("preannotate.migrations.0011_layers_only_if_asked")
    migration.keep_as_they_are(apps, SimpleNamespace(connection=connection))
    add_batches(project, notes(24), spans_as="gold")
    shown = said(suggested(project))
    assert (shown["relations"], shown["categories"]) == ([], [])
    assert not Learning.objects.get(project=project).layers
    assert examples.learning_of(plain).layers
    pages_as(lead).post("/p/trial/suggestions/learner/layers/", {"layers": "true"})
    assert api_as(lead).get(f"{API}learner/layers/").json() == {"layers": True}
    assert said(suggested(project, name="later")) == said(NEW.annotations)
    actions.set_mode(project, mode="frozen")
    assert api_as(lead).put(f"{API}learner/layers/", {"layers": False}).status_code == 400


def test_several_people_teach_what_most_of_them_said():
    ill, drug = NEW.spans
    other = Annotations((ill.replace(attributes={"Who": "patient"}), drug), (), (Category("Heart"),))
    without_drug = Annotations((ill,), (), NEW.categories)
    assert agreed_layers([other, NEW.annotations, without_drug], other.spans, SCHEME) == NEW.annotations
    assert agreed_layers([NEW.annotations, other, other], NEW.spans, SCHEME) == other
    assert agreed_layers([NEW.annotations, other], [ill], SCHEME) == without_drug
