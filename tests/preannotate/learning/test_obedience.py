"""The learner overrules a lead's source only for what people were shown and removed."""

import json
import random
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator import signals
from annotator.actions import schemes
from annotator.actions.opening import open_worksheets
from annotator.models import Assignment, StoredDocument, StoredFile
from annotator.text import Document, Label, Span
from preannotate.learning import trainer
from preannotate.models.learning import Learning, TrainingExample
from preannotate.presets import declared
from tests.preannotate.learner.cast import marked, notes
from tests.support import add_batches, finish, give, run_jobs

API, PAGES = "/api/v1/projects/trial/", "/p/trial/suggestions/"
DOSE = {"name": "Doses", "label": "Dose", "pattern": r"\d+(?:\.\d+)? ?mg(?:/kg)?"}


@pytest.fixture
def client(lead, api_as):
    return api_as(lead)


def with_rats(count, seed=0):
    """Nobody labels the rat or its dose."""
    doses = random.Random(seed).choices(range(1, 900), k=count)
    pairs = zip(notes(count, seed), doses, strict=True)
    return [one.replace(text=f"{one.text} The rat got {dose} mg.") for one, dose in pairs]


def work_through(project, person, documents, **plan):
    """Each is opened only after the one before it has been learned."""
    project.refresh_from_db()
    [assignment] = give(add_batches(project, documents, spans_as="nothing", batch_size=100), person, **plan)
    for position, document in enumerate(documents, 1):
        [sheet] = open_worksheets(assignment, assignment.worksheets.filter(position=position), 1)
        shown = {span.key: span for span in sheet.annotations.spans}
        right = [span.replace(label=project.scheme.find(span.label).id) for span in document.spans]
        finish(sheet, [shown.get(span.key, span) for span in right])
        assert run_jobs() == []


def suggested(project, label, batches):
    assert run_jobs() == []
    project.refresh_from_db()
    documents = StoredDocument.objects.filter(batch__in=batches).order_by("id")
    named = ((one, span) for one in documents for span in project.scheme.named(one.suggestions).spans)
    return [span.quote(one.text) for one, span in named if span.label == label]


def always_suggested(project, client, label, batches):
    """What holds in a running worker, in a new one, and after learning afresh."""
    warm = suggested(project, label, batches)
    trainer._trainers.clear()
    client.post(f"{API}pre-annotation/")
    cold = suggested(project, label, batches)
    assert client.post(f"{API}learner/afresh/").status_code == 202
    assert warm == cold == suggested(project, label, batches)
    assert client.get(f"{API}learner/").json()["in_use"]
    return warm


def add_source(client, kind):
    if kind == "rule":
        return client.post(f"{API}rules/", {"name": "Rats", "label": "Abbreviation", "pattern": "rat"})
    if kind == "term":
        return client.post(f"{API}added-terms/", {"term": "rat", "label": "Abbreviation"})
    file = SimpleUploadedFile("animals.csv", b"term,label\nrat,Abbreviation\nmouse,Abbreviation")
    return client.post(f"{API}dictionary-uploads/", {"files": [file]}, format="multipart")


@pytest.mark.parametrize("work", ["assisted", "gold"])
@pytest.mark.parametrize("kind", ["rule", "term", "dictionary"])
def test_a_new_source_reaches_the_next_documents_whatever_was_finished_before_it(project, first, client, kind, work):
    if work == "gold":
        add_batches(project, with_rats(15), spans_as="gold")
    else:
        work_through(project, first, with_rats(15))
    later = add_batches(project, with_rats(4, seed=1), spans_as="nothing")
    assert add_source(client, kind).status_code < 300
    assert always_suggested(project, client, "Abbreviation", later) == ["rat"] * 4


def test_on_real_abstracts_a_new_label_s_rule_and_a_new_term_arrive_whole(project, first, client, shared_data):
    schemes.change_label(project, "2", name="Chemical")
    rows = map(json.loads, (shared_data / "corpora/bc5cdr.jsonl").read_text(encoding="utf-8").splitlines()[:74])
    abstracts = [
        Document(row["id"], row["text"], tuple(Span(one["start"], one["end"], one["label"]) for one in row["spans"]))
        for row in rows
    ]
    work_through(project, first, abstracts[:34])
    later = add_batches(project, abstracts[34:], spans_as="nothing")
    schemes.add_labels(project, [Label("Dose"), Label("Species")])
    client.post(f"{API}rules/", DOSE)
    client.post(f"{API}added-terms/", {"term": "rat", "label": "Species"})
    learned = {label: always_suggested(project, client, label, later) for label in ("Dose", "Species")}
    client.put(f"{API}learner/", {"mode": "off"})
    assert learned == {label: suggested(project, label, later) for label in learned}
    assert min(map(len, learned.values())) >= 20


def test_work_finished_before_a_label_existed_teaches_nothing_about_it(project, first, client):
    client.post(f"{API}added-terms/", {"term": "rat", "label": "Disease"})
    work_through(project, first, with_rats(20))
    schemes.add_labels(project, [Label("Dose"), Label("Species")])
    examples = [marked(f"The [Species rat] got [Dose {dose} mg].", f"e{dose}") for dose in (17, 230)]
    work_through(project, first, examples)
    later = add_batches(project, ["The rat got 55 mg."])
    assert always_suggested(project, client, "Species", later) == ["rat"]
    assert suggested(project, "Dose", later) == ["55 mg"]


def test_a_new_label_s_rule_is_not_charged_for_old_work_in_the_replay(project, client):
    add_batches(project, with_rats(8), spans_as="gold")
    schemes.add_labels(project, [Label("Dose")])
    client.post(f"{API}rules/", DOSE)
    client.post(f"{API}replay/")
    assert run_jobs() == []
    assert client.get(f"{API}replay/").json()["result"]["methods"]["static"]["actions_saved"] == 0


def test_the_labels_that_an_import_brings_are_as_old_as_its_work(project, first):
    work_through(project, first, notes(1))
    add_batches(project, [marked("[Gene p53]", "a"), marked("none", "b")], spans_as="gold")
    gene = project.scheme.find("Gene").id
    assert [gene in labels for labels in TrainingExample.objects.order_by("id").values_list("labels", flat=True)] == [
        0,
        1,
        1,
    ]


def test_a_new_term_is_not_judged_by_the_other_added_terms(project, first, client):
    for term in ("she", "sign", "Monday", "bill", "got"):
        client.post(f"{API}added-terms/", {"term": term, "label": "Drug"})
    work_through(project, first, with_rats(12))
    client.post(f"{API}added-terms/", {"term": "rat", "label": "Drug"})
    assert always_suggested(project, client, "Drug", add_batches(project, ["The rat got it."])) == ["rat"]


def test_a_mended_rule_does_not_answer_for_its_past(project, first, client):
    rule = client.post(f"{API}rules/", {"name": "R", "label": "Drug", "pattern": r"\d+"}).json()
    work_through(project, first, with_rats(12))
    later = add_batches(project, ["The rat got 55 mg."])
    assert suggested(project, "Drug", later) == []
    client.put(f"{API}rules/{rule['id']}/", {"name": "R", "label": "Drug", "pattern": r"\d+ mg"})
    assert always_suggested(project, client, "Drug", later) == ["55 mg"]


def test_a_dictionary_is_doubted_until_it_changes_itself(project, first, client):
    def send(terms, **options):
        file = SimpleUploadedFile("words.txt", terms.replace(" ", "\n").encode())
        client.post(f"{API}dictionary-uploads/", {"files": [file], "label": "Drug", **options}, format="multipart")

    send("sign Monday bill got rat mouse")
    work_through(project, first, with_rats(12))
    later = add_batches(project, ["The mouse ran."])
    client.put(f"{API}type-table/", {"types": {"T047": "Disease"}})
    assert suggested(project, "Drug", later) == []
    send("mouse", replaces=project.sources.get().id)
    assert always_suggested(project, client, "Drug", later) == ["mouse"]


def test_a_new_term_s_concept_wins_over_the_remembered_one(project, client):
    add_batches(project, [marked("[Disease gout]", concept="OLD")], spans_as="gold")
    client.post(f"{API}added-terms/", {"term": "gout", "label": "Disease", "concept": "NEW"})
    [batch] = add_batches(project, ["gout again"])
    assert [span.concept for span in batch.documents.get().suggestions.spans] == ["NEW"]


def test_the_learner_keeps_off_the_words_that_a_rule_keeps_free(project, client):
    add_batches(project, [marked("a [Disease cold]")], spans_as="gold")
    client.post(f"{API}rules/", {"name": "Weather", "label": "", "pattern": "cold weather"})
    assert suggested(project, "Disease", add_batches(project, ["cold weather", "a Cold"])) == ["Cold"]


def test_spans_that_came_in_a_file_stay_however_often_people_remove_them(project, first):
    def with_given(documents):
        return [one.replace(spans=(Span(at := one.text.index(" rat ") + 1, at + 3, "Drug"),)) for one in documents]

    documents = with_rats(12)
    [assignment] = give(add_batches(project, with_given(documents)), first)
    for sheet, document in zip(open_worksheets(assignment, assignment.worksheets.all(), 12), documents, strict=True):
        finish(sheet, [span.replace(label=project.scheme.find(span.label).id) for span in document.spans])
    later = add_batches(project, with_given(with_rats(3, seed=1)))
    assert suggested(project, "Drug", later).count("rat") == 3


@pytest.mark.parametrize("kind", ["rule", "term", "dictionary"])
def test_a_source_s_page_says_how_often_the_learner_holds_it_back(project, first, lead, client, pages_as, kind):
    add_source(client, kind)
    work_through(project, first, with_rats(6))
    assert suggested(project, "Abbreviation", add_batches(project, with_rats(4, seed=1), spans_as="nothing")) == []
    source = project.sources.get()
    page = {"rule": f"rules/{source.id}/", "term": "added/", "dictionary": f"sources/{source.id}/"}[kind]
    # The first document came before the learner had anything to go by, and one removal may be a slip.
    assert "held back 8 of 9 suggestions" in pages_as(lead).get(PAGES + page).text
    assert client.get(f"{API}learner/held-back/").json()["results"] == [
        {"name": source.name, "documents": 9, "suggested": 9, "held_back": 8, "commonest": [["rat", 8]]}
    ]


def test_imported_work_that_is_taken_away_is_forgotten(project):
    [batch] = add_batches(project, [one.replace(annotator="ana") for one in notes(20)], spans_as="annotations")
    later = add_batches(project, notes(3, seed=1), spans_as="nothing")
    assert suggested(project, "Drug", later)
    Assignment.objects.all().delete()
    signals.worksheets_imported.send(None, project=project, batches=[batch])
    assert suggested(project, "Drug", later) == []


@pytest.fixture
def frozen(project, client):
    """The batches of a study, with the suggestions of a frozen learner."""
    add_batches(project, notes(20), spans_as="gold")
    client.put(f"{API}learner/", {"mode": "frozen"})
    return add_batches(project, notes(3, seed=1), spans_as="nothing")


def upgrade_to_another_format():
    StoredFile.objects.filter(name=trainer.CHECKPOINT).update(name="learner/0")
    trainer._trainers.clear()


@pytest.fixture
def another_stop_list(monkeypatch):
    def upgrade():
        monkeypatch.setattr(declared, "stop_list", lambda preset: frozenset({"wuxomab"}))
        declared.shipped_version.cache_clear()

    yield upgrade
    declared.shipped_version.cache_clear()


def test_the_version_of_a_preset_follows_its_dictionaries_but_not_its_guidelines(tmp_path, monkeypatch):
    version, folder = declared.shipped_version.__wrapped__, tmp_path / "spc-es"
    before = version("spc-es")
    shutil.copytree(declared.FOLDER / "spc-es", folder)
    monkeypatch.setattr(declared, "FOLDER", tmp_path)
    (folder / "guidelines.md").write_text("Other words.")
    assert version("spc-es") == before
    (folder / "dictionaries" / "routes.txt").write_text("oral")
    assert version("spc-es") != before


@pytest.mark.parametrize("is_readable", [False, True], ids=["another format", "other shipped sources"])
def test_nobody_gets_other_suggestions_from_a_frozen_learner_before_a_lead_agrees(
    project, frozen, lead, client, pages_as, another_stop_list, is_readable
):
    def stored():
        return list(StoredDocument.objects.filter(batch__number__gt=1).order_by("id").values_list("suggestions"))

    before, saved = stored(), Learning.objects.get().checkpoint_id
    another_stop_list() if is_readable else upgrade_to_another_format()
    client.post(f"{API}pre-annotation/")
    client.post(
        f"{API}uploads/",
        {"files": [SimpleUploadedFile("a.txt", b"take wuxomab daily")], "preview": False},
        format="multipart",
    )
    assert {"frozen learner" in job.error for job in run_jobs()} == {True}
    assert stored() == [*before, (None,)]
    assert client.get(f"{API}learner/").json()["paused"]
    for page in ("/p/trial/overview/", f"{PAGES}sources/", f"{PAGES}learner/"):
        assert "frozen learner is paused" in pages_as(lead).get(page).text

    status = client.post(f"{API}learner/afresh/").json()
    assert (status["mode"], status["paused"], run_jobs()) == ("frozen", False, [])
    assert stored()[-1] != (None,)
    assert (Learning.objects.get().checkpoint_id == saved) == is_readable


def test_freezing_reaches_every_unsent_document_so_that_a_pause_changes_none(project, client):
    later = add_batches(project, notes(8, seed=1), spans_as="nothing")
    add_batches(project, notes(20), spans_as="gold")
    client.put(f"{API}learner/", {"mode": "frozen"})
    stored = suggested(project, "Drug", later)
    client.post(f"{API}pre-annotation/")
    assert stored == suggested(project, "Drug", later) != []


def test_a_learner_that_is_on_goes_through_a_change_of_format_and_can_be_frozen_after_it(project, frozen, client):
    before = suggested(project, "Drug", frozen)
    client.put(f"{API}learner/", {"mode": "on"})
    upgrade_to_another_format()
    client.put(f"{API}learner/", {"mode": "frozen"})
    assert suggested(project, "Drug", frozen) == before != []


def test_a_frozen_learner_outlives_the_batches_that_it_learned_from(project, frozen, client):
    before = suggested(project, "Drug", frozen)
    StoredDocument.objects.filter(batch__number=1).delete()
    client.post(f"{API}pre-annotation/")
    assert suggested(project, "Drug", frozen) == before != []
