"""An uploaded model gives a new project its labels and its first suggestions."""

import pytest
from django.urls import reverse

from annotator.actions import projects, schemes
from annotator.actions.importing import ImportOptions, import_documents
from annotator.jobs import run_until_done
from annotator.models import Batch
from annotator.text import Annotations, Document, Label
from preannotate import encoder
from preannotate.model_file.training import train
from preannotate.models.learning import Learning, OutsideModel
from preannotate.queries.outside_models import ASK
from tests.preannotate.encoder.stand_in import SIZES, StandIn
from tests.preannotate.model_file.cast import RIGHT, TEXT, charts, said, sources
from tests.preannotate.saved_models.cast import API, PAGES, made, uploaded
from tests.support import add_batches, give, run_jobs


@pytest.fixture
def project(db):
    return projects.create_project(None, name="Trial", slug="trial")


def suggested(project, batch):
    assert run_jobs() == []
    project.refresh_from_db()
    stored = batch.documents.get()
    return said(stored.as_document(stored.suggestions and project.scheme.named(stored.suggestions)))


def test_documents_from_before_and_after_get_its_spans_until_it_is_switched_off(api, project, packed, pages_as, lead):
    [before] = add_batches(project, [TEXT])
    model = uploaded(api, packed)
    project.refresh_from_db()
    assert [label.name for label in project.scheme.active] == ["Disease", "Drug", "Treats", "Routine", "Urgent"]
    [after] = add_batches(project, [f"{TEXT} Again."])
    assert suggested(project, before) == suggested(project, after) == RIGHT[:3]
    assert before.documents.get().suggestions.spans[0].source == "ward"
    assert "The uploaded model" in pages_as(lead).get("/p/trial/suggestions/sources/").text

    path = f"{API}models/{model['id']}/"
    assert api.put(path, {"suggests": False}).data["suggests"] is False
    assert suggested(project, before) == []
    assert api.put(path, {"suggests": True}).data["suggests"] is True
    assert suggested(project, before) == RIGHT[:3]
    assert api.delete(path).status_code == 204
    assert suggested(project, before) == [] and not project.files.exists()


def test_work_that_is_opened_at_once_waits_for_it(api, project, packed, first, pages_as):
    uploaded(api, packed)
    import_documents(project, [Document("a", TEXT)], ImportOptions(), "test")
    batch = Batch.objects.get()
    list(run_until_done(project.jobs.exclude(kind=ASK)))
    [new] = give([batch], first)
    address = reverse("workspace", args=[project.slug, new.id])
    pages_as(first).get(address)
    assert not batch.documents.get().frozen
    assert suggested(project, batch) == RIGHT[:3]
    pages_as(first).get(address)
    assert batch.documents.get().frozen


def test_the_projects_own_labels_decide_what_is_kept(api, project, packed, pages_as, lead):
    schemes.add_labels(project, [Label("disease")])
    model = uploaded(api, packed, add_labels=False)
    [batch] = add_batches(project, [TEXT])
    assert suggested(project, batch) == [("gout", "disease", "X:1"), ("fever", "disease", "X:3")]
    assert "no such label: Drug" in pages_as(lead).get(f"{PAGES}models/{model['id']}/").text


def test_a_damaged_file_changes_nothing_and_says_why(api, project, packed, pages_as, lead):
    model = uploaded(api, packed[:-100])
    assert (model["ready"], model["job"]["error"]) == (
        False,
        "ward.forelabel: this file is cut short or damaged. Copy or download it again.",
    )
    project.refresh_from_db()
    assert not project.scheme.labels and "cut short" in pages_as(lead).get(f"{PAGES}models/{model['id']}/").text
    assert "not ready" in api.put(f"{API}models/{model['id']}/", {"suggests": True}).text
    assert [uploaded(api, packed)["name"] for _ in "12"] == ["ward 2", "ward 3"]


def test_one_without_spans_says_that_it_cannot_suggest(api, pages_as, lead):
    only_categories = [one.annotated(Annotations(categories=one.categories)) for one in charts(10)]
    model = uploaded(api, train(only_categories, sources()).to_bytes())
    assert (model["ready"], model["suggests"]) == (True, False)
    assert "only spans" in api.put(f"{API}models/{model['id']}/", {"suggests": True}).text
    assert "only spans" in pages_as(lead).get(f"{PAGES}models/{model['id']}/").text


def test_it_is_not_among_the_admins_outside_models(api, api_as, admin, pages_as, packed):
    uploaded(api, packed)
    source, client = OutsideModel.objects.get(), api_as(admin)
    assert client.get(f"{API}outside-models/").data["results"] == []
    assert pages_as(admin).get(f"/p/trial/suggestions/outside/{source.id}/").status_code == 404
    assert client.post(f"{API}outside-models/", {"name": "x", "kind": "file"}).status_code == 400


def test_a_model_of_the_projects_own_work_never_suggests_in_it(api, project):
    add_batches(project, charts(3), spans_as="gold")
    assert "the learner does that" in api.put(f"{API}models/{made(api)['id']}/", {"suggests": True}).text


def test_a_file_cannot_make_the_workers_load_an_encoder_that_no_admin_chose(api, monkeypatch):
    stand_in = StandIn(monkeypatch)
    content = train(charts(5), encoder=encoder.load("lab/small")).to_bytes()
    stand_in.loads.clear()
    assert "needs the encoder “lab/small”" in uploaded(api, content)["job"]["error"]
    assert stand_in.loads == []
    monkeypatch.setitem(SIZES, "lab/copy", SIZES["lab/small"])
    Learning.objects.update(encoder="lab/copy", encoder_revision="commit-of-small")
    model = uploaded(api, content, suggests=False)
    api.post(f"{API}models/{model['id']}/taggings/", {"texts": [TEXT], "wait": 0})
    run_jobs()
    assert {name for name, _ in stand_in.loads} == {"lab/copy"}
