import math
import time
import uuid

import pytest
from django.urls import reverse
from django.utils import timezone

from annotator import signals
from annotator.actions import schemes
from annotator.actions.deleting import delete_batches
from annotator.actions.opening import LONGEST_WAIT
from annotator.jobs.activity import activity
from annotator.jobs.embedded import EmbeddedWorker
from annotator.models import Batch, Gold, Job, Project, Purpose, StoredDocument, Worksheet
from annotator.text import Annotations, Document, Span
from annotator.text.divergence import Divergence
from annotator.text.edits import Edit
from preannotate.actions.terms import add_term
from preannotate.learner.learner import Learner
from preannotate.learner.predictor import Predictor
from preannotate.learner.replay import AHEAD
from preannotate.learning import actions, examples, hooks, trainer
from preannotate.learning.status import status_of
from preannotate.models.learning import Learning, TrainingExample
from preannotate.queries.reach import NEXT
from tests.preannotate.learner.cast import marked, notes
from tests.support import add_batches, finish, give, run_jobs, save, take

API = "/api/v1/projects/trial/"
DISEASE, DRUG = "1", "2"
GOUT = Span(0, 4, DISEASE)


def labels_suggested(batch):
    assert run_jobs() == []
    return [[span.label for span in one.suggestions.spans] for one in batch.documents.order_by("position")]


@pytest.fixture
def batch(project):
    return add_batches(project, [f"gout {word}" for word in ["in", "on", "at", "by", "of", "to", "up", "as"]])[0]


@pytest.fixture
def assignment(batch, first):
    return give([batch], first)[0]


def test_through_the_api_and_the_worker_the_saving_grows(transactional_db, project, first, lead, api_as, monkeypatch):
    monkeypatch.setattr(hooks, "GATHER_SECONDS", 0)
    documents = notes(48, sentences=4)
    [assignment] = give(add_batches(project, documents, spans_as="nothing"), first)
    client, worker, divergences = api_as(first), EmbeddedWorker(), []

    def sync(**body):
        return client.post(f"{API}assignments/{assignment.id}/sync/", body).json()

    def bare(span):
        return Span(span["start"], span["end"], span["label"])

    ids = [sheet for sheet, _ in sync(overview=True)["overview"]["outline"]]
    held = sync(want=ids[: AHEAD + 1])["worksheets"]
    worker.start()
    try:
        for at, document in enumerate(documents):
            sheet = held.pop(0)
            shown = [bare(span) for span in sheet["spans"]]
            right = [span.replace(label=project.scheme.find(span.label).id) for span in document.spans]
            divergences.append(Divergence.between(shown, right))
            edits = [{"before": span} for span in sheet["spans"] if bare(span) not in right]
            edits += [{"after": {"start": s.start, "end": s.end, "label": s.label}} for s in right if s not in shown]
            steps = [*([{"kind": "edit", "edits": edits}] if edits else []), {"kind": "submit"}]
            changes = [
                {"id": uuid.uuid4().hex, "worksheet": sheet["id"], "revision": revision, **step}
                for revision, step in enumerate(steps)
            ]
            reply = sync(changes=changes, want=ids[at + AHEAD + 1 :][:1])
            assert {outcome["status"] for outcome in reply["outcomes"]} == {"applied"}
            held += reply["worksheets"]
            deadline = time.monotonic() + 60
            while Job.objects.active().filter(kind=hooks.LEARN).exists() and time.monotonic() < deadline:
                worker.wake()
                time.sleep(0.02)
    finally:
        worker.stop()
    early, late = (sum(some, Divergence()).actions_saved for some in (divergences[:12], divergences[-12:]))
    assert late > early + 0.25
    status = api_as(lead).get(f"{API}learner/").json()
    assert (status["documents"], status["in_use"], status["error"]) == (48, True, "")
    assert status["latest"]["learner_saved"] > status["latest"]["static_saved"] == 0


def test_a_phrase_reaches_only_the_next_documents_that_nobody_has_seen(batch, assignment):
    sheet, _ = take(assignment, 1), take(assignment, 2)
    finish(sheet, [GOUT])
    assert labels_suggested(batch) == [[], [], *[[DISEASE]] * NEXT, [], []]
    assert take(assignment, 3).shown.spans[0].reason == "labelled like this in an earlier document"


def test_all_that_a_browser_takes_of_a_new_batch_has_what_was_learned(project, assignment, first, pages_as):
    [later] = add_batches(project, [f"gout {number}" for number in range(10)])
    finish(take(assignment, 1), [GOUT])
    [opened] = give([later], first)
    assert run_jobs() == []
    pages_as(first).get(reverse("workspace", args=[project.slug, opened.id]))
    assert [len(one.suggestions.spans) for one in later.documents.filter(frozen=True)] == [1] * 7


@pytest.mark.parametrize("worker_answers", [True, False])
def test_a_batch_opened_at_once_waits_a_while_for_the_learner(project, assignment, first, pages_as, worker_answers):
    [later] = add_batches(project, [f"gout {number}" for number in range(10)])
    finish(take(assignment, 1), [GOUT])
    assert run_jobs() == []
    [new] = give([later], first)
    address, sent = reverse("workspace", args=[project.slug, new.id]), later.documents.filter(frozen=True)
    pages_as(first).get(address)
    assert not sent.exists()
    if worker_answers:
        assert run_jobs() == []
    else:
        later.assignments.update(created_at=new.created_at - LONGEST_WAIT)
    pages_as(first).get(address)
    assert [len(one.suggestions.spans) for one in sent] == [int(worker_answers)] * 7


def test_a_program_gets_the_worksheets_of_a_new_assignment_at_once(project, assignment, first, api_as):
    [later] = add_batches(project, ["gout", "more gout"])
    finish(take(assignment, 1), [GOUT])
    assert run_jobs() == []
    [new] = give([later], first)
    wanted = list(new.worksheets.values_list("id", flat=True))
    reply = api_as(first).post(reverse("api-sync", args=[project.slug, new.id]), {"want": wanted}).json()
    assert (len(reply["worksheets"]), reply["unready"]) == (2, [])


def test_documents_that_come_later_get_what_was_learned(project, assignment):
    finish(take(assignment, 1), [GOUT])
    assert labels_suggested(*add_batches(project, ["more gout"])) == [[DISEASE]]


def test_everyone_on_a_shared_document_gets_the_same_and_nothing_learned_from_it(batch, first, second):
    one, other = give([batch], first, second)
    finish(take(one, 1), [GOUT])
    run_jobs()
    assert take(other, 1).shown.spans == ()
    assert take(other, 2).shown == take(one, 2).shown != Annotations()


def test_a_document_s_own_gold_never_comes_back_as_its_suggestions(project, first):
    [batch] = add_batches(project, [marked("[Disease gout] now")], spans_as="gold")
    [later] = add_batches(project, ["gout now"])
    give([batch, later], first)
    assert (labels_suggested(batch), labels_suggested(later)) == ([[]], [[DISEASE]])


def test_gold_takes_the_place_of_finished_work(project, batch, assignment):
    finish(sheet := take(assignment, 1), [GOUT])
    run_jobs()
    Gold.objects.create(
        document=sheet.document, annotations=Annotations((GOUT.replace(label=DRUG),)), origin="adjudicated"
    )
    signals.gold_changed.send(Batch, project=project, batches=[batch], places=[(batch.id, 1)])
    assert labels_suggested(batch)[1] == [DRUG]
    assert status_of(project).documents == 1


def test_gold_that_is_only_partly_decided_teaches_nothing(project, batch, assignment):
    finish(sheet := take(assignment, 1), [GOUT])
    Gold.objects.create(document=sheet.document, annotations=Annotations(), origin=Gold.Origin.UNDECIDED)
    assert labels_suggested(batch)[1] == [DISEASE]


def test_work_that_is_corrected_or_taken_back_is_unlearned(batch, assignment):
    finish(sheet := take(assignment, 1), [GOUT])
    run_jobs()
    save(sheet, "edit", Edit(GOUT, GOUT.replace(label=DRUG)))
    assert labels_suggested(batch)[1] == [DRUG]
    save(sheet, "skip", note="not mine")
    assert labels_suggested(batch)[1] == []


def test_with_several_annotators_it_learns_what_most_of_them_did(project, batch, first, second, lead):
    for assignment, label in zip(give([batch], first, second, lead), (DRUG, DISEASE, DISEASE), strict=True):
        finish(take(assignment, 1), [GOUT.replace(label=label)])
        run_jobs()
    assert labels_suggested(batch)[1] == [DISEASE]


def test_only_finished_labelling_teaches(project, batch, assignment):
    save(take(assignment, 1), "edit", Edit(None, GOUT))
    Worksheet.objects.filter(position=2).update(purpose=Purpose.TRAINING)
    finish(take(assignment, 2), [GOUT])
    hooks.read_again(project, [batch])
    assert not any(labels_suggested(batch))


def test_off_takes_its_suggestions_back_and_on_catches_up(project, batch, assignment, lead, api_as):
    finish(take(assignment, 1), [GOUT])
    assert any(labels_suggested(batch))
    assert api_as(lead).put(f"{API}learner/", {"mode": "off"}).json()["in_use"] is False
    assert not any(labels_suggested(batch))
    finish(take(assignment, 2), [GOUT])
    assert not any(labels_suggested(batch))
    actions.set_mode(project, mode="on")
    assert all(labels_suggested(batch)[2:])
    assert status_of(project).documents == 2


def test_frozen_it_suggests_and_learns_no_more(project, batch, assignment):
    finish(take(assignment, 1), [GOUT])
    run_jobs()
    actions.set_mode(project, mode="frozen")
    for position in range(2, 7):
        finish(take(assignment, position), [])
        run_jobs()
    trainer._trainers.clear()
    assert labels_suggested(batch)[6:] == labels_suggested(*add_batches(project, ["gout"] * 2)) == [[DISEASE]] * 2
    assert status_of(project).documents == 1


def test_a_study_run_as_published_has_no_learner(project, lead, first, api_as):
    Project.objects.update(as_published=True)
    project.refresh_from_db()
    [batch] = add_batches(project, ["gout", "gout too"])
    finish(take(*give([batch], first), 1), [GOUT])
    assert not any(labels_suggested(batch))
    assert api_as(lead).put(f"{API}learner/", {"mode": "on"}).status_code == 400


def test_when_it_fails_the_work_is_saved_the_lead_sees_why_and_it_goes_on(
    project, batch, assignment, lead, pages_as, monkeypatch
):
    add_term(project, lead, term="at", label=DRUG)
    with monkeypatch.context() as patch:
        patch.setattr(Learner, "learn", lambda *_, **__: 1 / 0)
        finish(sheet := take(assignment, 1), [GOUT])
        assert labels_suggested(batch)[1:3] == [[], [DRUG]]
    assert (sheet.state, sheet.annotations.spans) == ("finished", (GOUT,))
    page = pages_as(lead).get("/p/trial/suggestions/learner/").text
    assert "ZeroDivisionError" in page and sheet.document.name in page
    finish(take(assignment, 2), [GOUT])
    assert labels_suggested(batch)[2] == [DISEASE, DRUG]
    monkeypatch.setattr(Predictor, "suggest", lambda *_: 1 / 0)
    assert labels_suggested(*add_batches(project, ["gout at night"])) == [[DRUG]]


def test_another_worker_gets_the_same_learner_from_the_database(project, monkeypatch):
    monkeypatch.setattr(trainer, "WORK_A_CHECKPOINT", 1)
    add_batches(project, notes(70), spans_as="gold")
    monkeypatch.undo()
    add_batches(project, [one.replace(annotator="ana") for one in notes(5, seed=1)], spans_as="annotations")
    assert project.files.filter(name=trainer.CHECKPOINT).count() == 2

    def suggestions():
        [batch] = add_batches(project, [one.text for one in notes(5, seed=2)])
        return [one.suggestions for one in batch.documents.order_by("position")]

    warm = suggestions()
    trainer._trainers.clear()
    from_checkpoint = suggestions()
    Learning.objects.update(checkpoint=None, checkpoint_example=0)
    trainer._trainers.clear()
    assert any(warm) and warm == from_checkpoint == suggestions()


def test_a_worker_that_ends_leaves_the_next_one_nothing_to_learn_again(project):
    add_batches(project, notes(3), spans_as="gold")
    activity.do_last_tasks()
    assert not examples.learning_of(project).checkpoint
    add_batches(project, notes(20, seed=1), spans_as="gold")
    activity.do_last_tasks()
    assert trainer.ProjectTrainer(examples.learning_of(project)).examples_learned == 23


def test_a_worker_stays_longer_only_while_people_have_documents_waiting(project, batch, first, monkeypatch):
    monkeypatch.setattr(activity, "_expecting_since", -math.inf)
    add_batches(project, notes(3), spans_as="gold")

    def has_rested_after(seconds):
        later = time.monotonic() + seconds
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: later)
            return activity.has_rested(30)

    assert has_rested_after(60)
    finish(take(*give([batch], first), 1), [GOUT])
    assert run_jobs() == []
    assert (has_rested_after(60), has_rested_after(1_000)) == (False, True)


def test_opening_a_batch_has_a_rested_worker_load_the_learner(project, assignment, first, pages_as):
    address = f"/p/trial/work/{assignment.id}/"
    pages_as(first).get(address)
    assert not Job.objects.active().filter(kind=hooks.LEARN).exists()
    add_batches(project, notes(3), spans_as="gold")
    trainer._trainers.clear()
    pages_as(first).get(address)
    assert run_jobs() == []
    assert [one.examples_learned for one in trainer._trainers.values()] == [3]


def test_reading_the_same_work_twice_teaches_it_once(project, batch, assignment):
    finish(take(assignment, 1), [GOUT])
    for _ in range(2):
        hooks.read_again(project, [batch])
        run_jobs()
    assert TrainingExample.objects.count() == 1


def test_of_a_large_backlog_only_the_latest_is_learned(project, monkeypatch):
    monkeypatch.setattr(examples, "MOST_AT_ONCE", 5)
    documents = notes(20)
    add_batches(project, documents, spans_as="gold", batch_size=4)
    learned = TrainingExample.objects.order_by("id").values_list("document__name", flat=True)
    assert list(learned) == [one.id for one in documents[-5:]]


def test_after_a_merge_it_suggests_the_label_that_is_left(project, batch, assignment):
    finish(take(assignment, 1), [GOUT])
    run_jobs()
    schemes.merge_label(project, DISEASE, into=DRUG)
    assert labels_suggested(batch)[1] == [DRUG]


def test_a_deleted_batch_is_forgotten(project):
    [batch] = add_batches(project, [marked("[Disease gout] now")], spans_as="gold")
    Batch.objects.filter(id=batch.id).update(visible=False, deleted_at=timezone.now())
    assert labels_suggested(*add_batches(project, ["gout now"])) == [[]]


def test_it_forgets_a_deleted_batch_without_waiting_for_other_work(project, api):
    [taught] = add_batches(project, [marked("[Disease gout] now")], spans_as="gold")
    [waiting] = add_batches(project, ["gout now"])
    assert (labels_suggested(waiting), api.get(f"{API}learner/").json()["documents"]) == ([[DISEASE]], 1)
    delete_batches(project, batches=[taught])
    assert (labels_suggested(waiting), api.get(f"{API}learner/").json()["documents"]) == ([[]], 0)


def test_the_replay_of_finished_work_compares_the_methods_and_changes_nothing(project, lead, api_as, pages_as):
    client = api_as(lead)
    assert client.get(f"{API}replay/").status_code == 404
    client.post(f"{API}replay/")
    assert [job.error for job in run_jobs()] == ["There is no finished work to replay."]
    Job.objects.all().delete()
    add_batches(project, [marked("[Disease gout] and [Drug aspirin]", str(n)) for n in range(10)], spans_as="gold")
    add_batches(project, [Document("x", "gout")], spans_as="gold")
    add_term(project, lead, term="aspirin", label=DRUG)
    run_jobs()
    before = list(StoredDocument.objects.order_by("id").values_list("suggestions"))
    assert client.post(f"{API}replay/", {"batches": [9]}).status_code == 400
    assert client.post(f"{API}replay/", {"batches": [1]}).status_code == 202
    assert run_jobs() == []
    saved = {
        name: own["actions_saved"] for name, own in client.get(f"{API}replay/").json()["result"]["methods"].items()
    }
    assert saved == {"learner": 0.8, "strings": 0.8, "static": 0.5}
    assert "80%" in pages_as(lead).get("/p/trial/suggestions/replay/").text
    assert before == list(StoredDocument.objects.order_by("id").values_list("suggestions"))
