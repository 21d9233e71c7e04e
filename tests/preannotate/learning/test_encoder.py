import io
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.urls import reverse

from annotator.actions import deleting
from annotator.actions.backups import MEMBER, write_backup
from annotator.actions.opening import open_worksheets
from annotator.errors import InputError
from annotator.jobs import lanes, run_job, running
from annotator.models import Job, Project
from annotator.text import Span
from preannotate.encoding import job, queue, wanted
from preannotate.encoding.actions import choose_encoder
from preannotate.learner.dense import ENCODER
from preannotate.learner.learner import Learner
from preannotate.learner.predictor import Predictor
from preannotate.learning import actions
from preannotate.learning.examples import learning_of
from preannotate.learning.trainer import ProjectTrainer
from preannotate.models.learning import DocumentVectors
from tests.preannotate.encoder.stand_in import StandIn
from tests.support import add_batches, finish, give, run_jobs

API, PAGE = "/api/v1/projects/trial/", "/p/trial/suggestions/learner/"
GOUT = Span(0, 4, "1")
TEXTS = [f"gout {letter * 5}" for letter in "abcdefghijkl"]  # of ten characters each


@pytest.fixture(autouse=True)
def model(monkeypatch):
    monkeypatch.setattr(job, "_loaded", {})
    return StandIn(monkeypatch)


@pytest.fixture
def sizes(monkeypatch):
    """How long the vectors were that the learner got, to learn and to suggest. 0 stands for none."""
    seen = {"learn": [], "suggest": []}

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(self, doc, *arguments, **options):
            seen[name].append(0 if doc.vectors is None else doc.vectors.shape[1])
            return original(self, doc, *arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(Learner, "learn")
    watch(Predictor, "suggest")
    return seen


@pytest.fixture
def batch(project):
    return add_batches(project, TEXTS)[0]


@pytest.fixture
def label(batch, first):
    """Finishes the next so many documents, and gives the jobs that then failed."""
    [assignment] = give([batch], first)

    def label_next(count):
        for sheet in open_worksheets(
            assignment, assignment.worksheets.filter(state="waiting").order_by("position"), count
        ):
            finish(sheet, [GOUT])
        return run_jobs()

    return label_next


def choose(project, name):
    choose_encoder(project, name=name)
    return run_jobs()


def run_one(kind):
    assert run_job(Job.objects.get(kind=kind).id)


def with_vectors():
    return sorted(DocumentVectors.objects.values_list("document__position", flat=True))


def test_an_admin_chooses_it_and_each_document_is_encoded_once(project, label, admin, lead, api_as, model, sizes):
    assert api_as(lead).put(f"{API}learner/encoder/", {"name": "lab/small"}).status_code == 403
    for _ in range(2):
        assert api_as(admin).put(f"{API}learner/encoder/", {"name": "lab/small"}).json()["state"] == "waiting"
    assert run_jobs() == label(3) == []
    status = api_as(lead).get(f"{API}learner/encoder/").json()
    assert [status[key] for key in ("state", "in_use", "revision", "documents")] == [
        "ready",
        "lab/small",
        "commit-of-small",
        12,
    ]
    assert (model.texts, model.loads) == (TEXTS, [("lab/small", "")])
    assert sizes["learn"] == [8, 8, 8] and set(sizes["suggest"]) == {8}
    said = [one["action"] for one in api_as(lead).get(f"{API}history/").json()["results"]]
    assert said.count("Gave the learner the encoder “lab/small”") == 1


def test_the_learner_goes_on_as_it_was_until_the_finished_work_has_its_vectors(
    project, batch, label, sizes, monkeypatch
):
    monkeypatch.setattr(job, "TURN_SECONDS", 0)
    monkeypatch.setattr(job, "STEP_CHARACTERS", 50)
    label(4)
    for name, size in (("lab/small", 8), ("lab/large", 12), ("", 0)):
        before = learning_of(project)
        choose_encoder(project, name=name)
        if name:
            run_one(queue.ENCODE)
            after = learning_of(project)
            assert (after.generation, after.encoder) == (before.generation, before.encoder)
        sizes["learn"].clear(), sizes["suggest"].clear()
        assert run_jobs() == []
        assert sizes["learn"] == [size] * 4 and set(sizes["suggest"]) == {size}
        assert len(with_vectors()) == (12 if name else 0)
        assert all(one.suggestions.spans[0].key == GOUT.key for one in batch.documents.filter(frozen=False))


def test_the_window_moves_with_the_work_within_its_limit(project, batch, label, model, sizes, monkeypatch):
    for name, limit in {"AHEAD": 4, "LEARNED": 2}.items():
        monkeypatch.setattr(wanted, name, wanted.Limit(100, 10 * limit))
    monkeypatch.setattr(job, "STORED", wanted.Limit(100, 60))
    choose(project, "lab/small")
    assert with_vectors() == [1, 2, 3, 4]
    for _ in range(3):
        label(2)
    assert with_vectors() == [5, 6, 7, 8, 9, 10]
    assert model.texts == TEXTS[:10] and sizes["learn"] == [8] * 6


def test_the_next_documents_and_the_latest_examples_come_before_the_rest(project, label, model, monkeypatch):
    monkeypatch.setattr(wanted, "NEAR", 2)
    monkeypatch.setattr(job, "STEP_CHARACTERS", 1)
    label(3)
    choose(project, "lab/small")
    assert [TEXTS.index(text) + 1 for text in model.texts] == [4, 5, 3, 2, 1, 6, 7, 8, 9, 10, 11, 12]


def test_new_documents_are_suggested_at_once_and_again_when_their_vectors_come(project, label, sizes, monkeypatch):
    choose(project, "lab/small")
    label(2)
    sizes["suggest"].clear()
    with monkeypatch.context() as busy:
        busy.setattr(job, "run", lambda job, progress: None)
        add_batches(project, ["gout again", "gout " + "x" * wanted.LONGEST_TEXT])
    queue.wake(project)
    assert run_jobs() == [] and sizes["suggest"] == [0, 0, 8]


def test_a_deleted_batch_loses_its_vectors(project, batch, first):
    choose(project, "lab/small")
    deleting.delete_batches(project, batches=[batch])
    give(add_batches(project, ["gout again"]), first)
    assert run_jobs() == [] and with_vectors() == [1]


def test_if_it_fails_the_plain_learner_goes_on_and_learns_again_after_try_again(
    project, label, lead, pages_as, model, sizes
):
    choose(project, "lab/small")
    DocumentVectors.objects.all().delete()  # as after a restore, on a machine that lacks the folder
    model.is_missing = True
    job._loaded.clear()
    [failed] = label(2)
    assert label(2) == [failed]
    assert sizes["learn"] == [0] * 4 and set(sizes["suggest"]) == {0}
    page = pages_as(lead).get(PAGE).text
    assert "The learner goes on without it" in page and "lab/small: there is no such folder." in page
    model.is_missing = False
    assert f"jobs/{failed.id}/retry/" in page
    pages_as(lead).post(f"/p/trial/jobs/{failed.id}/retry/")
    assert run_jobs() == []
    assert model.loads[-1] == ("lab/small", "commit-of-small") and sizes["learn"][4:] == [8] * 4


@pytest.mark.parametrize(("earlier", "button"), [("lab/small", "Keep the earlier one"), ("", "Do without")])
def test_a_wrong_name_costs_the_learner_nothing(project, label, admin, pages_as, model, earlier, button):
    choose(project, earlier)
    label(2)
    before, asked = learning_of(project).generation, (len(model.texts), len(model.loads))
    assert len(choose(project, "lab/smal")) == 1
    assert f'name="listed" value="{earlier}">{button}' in pages_as(admin).get(PAGE).text
    pages_as(admin).post(f"{PAGE}encoder/", {"listed": earlier})
    assert run_jobs() == []
    after = learning_of(project)
    assert (after.generation, after.chosen_encoder, (len(model.texts), len(model.loads))) == (before, earlier, asked)


def test_a_worker_that_is_killed_each_time_is_given_up_on(project, batch, lead, api_as):
    choose_encoder(project, name="lab/small")
    queue.jobs_of(project).update(attempts=running.MAX_ATTEMPTS)
    run_jobs()
    status = api_as(lead).get(f"{API}learner/encoder/").json()
    assert status["state"] == "stopped" and "may lack memory" in status["job"]["error"]


def test_a_frozen_learner_keeps_its_encoder_even_if_another_was_on_its_way(project, label, sizes):
    choose(project, "lab/small")
    label(2)
    choose_encoder(project, name="lab/large")
    actions.set_mode(project, mode="frozen")
    add_batches(project, ["gout again"])
    assert (learning_of(project).encoder, sizes["suggest"][-1]) == ("lab/small", 8)
    with pytest.raises(InputError, match="is frozen, so its encoder cannot change"):
        choose_encoder(project, name="")
    actions.set_mode(project, mode="on")
    assert run_jobs() == []
    assert learning_of(project).encoder == "lab/large"


def test_a_worker_that_starts_cold_gets_the_vectors_of_its_latest_examples_back(project, label):
    choose(project, "lab/small")
    label(2)
    actions.set_mode(project, mode="frozen")
    assert run_jobs() == []
    examples = ProjectTrainer(learning_of(project)).learner.buffer.examples.values()
    assert [one.vectors[ENCODER].shape[1] for one in examples] == [8, 8]


def test_a_project_as_published_has_none(project):
    Project.objects.update(as_published=True)
    with pytest.raises(InputError, match="has no learner"):
        choose_encoder(Project.objects.get(), name="lab/small")


def test_only_the_process_for_heavy_jobs_takes_it(project):
    choose_encoder(project, name="lab/small")
    queue.jobs_of(project).update(due_at="2020-01-01T00:00Z")
    taken = [lane().filter(kind=queue.ENCODE).count() for lane in (lanes.heavy, lanes.computing, lanes.for_helpers)]
    assert taken == [1, 0, 0]


def test_a_backup_leaves_the_vectors_out(transactional_db, project, batch, tmp_path):
    choose(project, "lab/small")
    DocumentVectors.objects.update(data=bytes(1_000_000))
    write_backup(out := io.BytesIO())
    with zipfile.ZipFile(out) as archive, closing(sqlite3.connect(archive.extract(MEMBER, tmp_path))) as copy:
        assert archive.getinfo(MEMBER).file_size < 5_000_000
        assert copy.execute("SELECT count(*) FROM preannotate_documentvectors").fetchall() == [(0,)]
        assert copy.execute("SELECT encoder FROM preannotate_learning").fetchall() == [("lab/small",)]
    assert len(with_vectors()) == 12


@pytest.mark.parametrize(
    ("sent", "chosen"),
    [
        ({"listed": "FacebookAI/xlm-roberta-base", "other": ""}, "FacebookAI/xlm-roberta-base"),
        ({"listed": "FacebookAI/xlm-roberta-base", "other": "lab/small"}, "lab/small"),
        ({"listed": "", "other": " https://huggingface.co/lab/small/tree/main "}, "lab/small"),
        ({"listed": "", "other": "/srv/my <models>/bert"}, "/srv/my <models>/bert"),
        ({"listed": "", "other": "../bert"}, ""),
        ({"listed": "/a\nb"}, ""),
    ],
)
def test_the_page_takes_one_of_the_list_a_name_or_a_whole_path(project, admin, pages_as, sent, chosen):
    answer = pages_as(admin).post(f"{PAGE}encoder/", sent, follow=True)
    assert learning_of(project).chosen_encoder == chosen
    assert ("field-error" in answer.text) == (not chosen) and "<models>" not in answer.text


def test_without_the_extra_the_page_gives_the_manual_s_commands(project, admin, pages_as, monkeypatch):
    monkeypatch.setattr("preannotate.encoding.views.installed", lambda: False)
    page = pages_as(admin).get(reverse("choose-encoder", args=[project.slug])).text
    manual = (Path(__file__).parents[3] / "docs/encoder.md").read_text("utf-8")
    commands = re.findall(r"(?m)^(pip install .*?) +#", manual)
    assert commands and all(command in page for command in commands)
