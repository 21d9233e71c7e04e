"""Promise 6: any job may run twice, or die at any point, with the same end result."""

import errno
import threading
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.utils import timezone

from annotator import jobs
from annotator.actions import exporting, projects, uploads
from annotator.actions.importing import storing
from annotator.errors import InputError
from annotator.jobs import lanes, running
from annotator.models import Batch, Job, JobState, Priority, StoredDocument, StoredFile
from annotator.text import Label
from preannotate.actions.terms import add_term
from tests.sizes import FULL
from tests.support import add_batches, run_jobs

TEXTS = ["gout in men", "asthma", "gout or gout", "no fever", "late gout"]


@pytest.fixture
def kind(db, monkeypatch):
    """Makes a function the job kind "test", and queues one such job."""

    def register(function, **options):
        real = running.import_string
        monkeypatch.setitem(running.KINDS, "test", running.JobKind("test", "Test", keep=True))
        monkeypatch.setattr(running, "import_string", lambda path: function if path == "test" else real(path))
        return jobs.enqueue("test", None, **options)

    monkeypatch.setattr(running, "PROGRESS_EVERY_SECONDS", 0)
    return register


def time_passes():
    Job.objects.active().update(due_at=timezone.now() - timedelta(seconds=1))


def run_all():
    time_passes()
    while running.run_next(Job.objects.all()):
        time_passes()


def fresh(job):
    return Job.objects.get(id=job.id)


class Killed(BaseException):
    pass


@contextmanager
def killed_at(statement):
    """From this statement on nothing reaches the database, not even what would tidy up."""
    counter = count()

    def execute(run, sql, *rest):
        if "SAVEPOINT" not in sql and next(counter) >= statement:
            raise Killed
        return run(sql, *rest)

    try:
        with connection.execute_wrapper(execute):
            yield
    except Killed:
        connection.needs_rollback = False  # of the test's own transaction, which the statement never reached


def uploaded(author):
    project = projects.create_project(None, name="Trial", labels=[Label("Disease")])
    add_term(project, author, term="gout", label="Disease")
    run_all()
    file = SimpleUploadedFile("queries.txt", "\n".join(TEXTS).encode())
    uploads.receive(project, author, files=[file], preview=False, batch_size=3)
    return project


def contents(project):
    documents = StoredDocument.objects.filter(batch__project=project).order_by("batch__number", "position")
    rows = documents.values_list("batch__number", "batch__visible", "text", "suggestions")
    return [(*row, [span.start for span in suggested.spans]) for *row, suggested in rows]


IMPORTED = [
    (1, True, "gout in men", [0]),
    (1, True, "asthma", []),
    (1, True, "gout or gout", [0, 8]),
    (2, True, "no fever", []),
    (2, True, "late gout", [5]),
]


def test_an_import_and_its_pre_annotation_end_the_same_wherever_the_worker_dies(admin, monkeypatch):
    monkeypatch.setattr(storing, "CHUNK_DOCUMENTS", 2)
    for statement in count(step=1 if FULL else 4):
        project = uploaded(admin)
        with killed_at(statement):
            run_all()
            break
        run_all()
        assert contents(project) == IMPORTED, f"killed at statement {statement}"
        assert not Job.objects.exclude(state=JobState.DONE).exists()
    assert statement > 30
    assert contents(project) == IMPORTED


def test_every_job_of_an_import_may_run_twice(admin):
    project = uploaded(admin)
    run_all()
    assert Job.objects.update(state=JobState.QUEUED) >= 3
    run_all()
    assert contents(project) == IMPORTED
    assert Batch.objects.count() == 2


def test_an_export_is_whole_wherever_the_worker_dies(project):
    add_batches(project, TEXTS)
    for statement in count():
        job = exporting.start_export(project, layer="suggestions")
        with killed_at(statement):
            run_all()
            break
        run_all()
        assert b"".join(StoredFile.objects.get(id=fresh(job).result["file"]).read()).count(b"\n") == len(TEXTS)
    assert statement > 5


def test_a_cancelled_import_stores_nothing_until_it_is_retried(admin, monkeypatch):
    monkeypatch.setattr(storing, "CHUNK_DOCUMENTS", 2)
    project = uploaded(admin)
    report = running.Progress.__call__

    def cancel_once_stored(progress, *figures):
        if StoredDocument.objects.exists():
            jobs.cancel(project.jobs.all())
        report(progress, *figures)

    with monkeypatch.context() as patch:
        patch.setattr(running, "PROGRESS_EVERY_SECONDS", 0)
        patch.setattr(running.Progress, "__call__", cancel_once_stored)
        run_all()
    assert (project.jobs.get(kind="import").state, contents(project)) == (JobState.CANCELLED, [])
    assert jobs.retry(project.jobs.all()) == 1
    assert run_jobs() == []
    assert contents(project) == IMPORTED


def test_a_job_that_is_held_or_done_is_not_run_again(kind):
    job = kind(lambda job, progress: {"claimed again": jobs.run_job(job.id)})
    assert jobs.run_job(job.id)
    assert not jobs.run_job(job.id)
    assert (fresh(job).result, fresh(job).attempts) == ({"claimed again": False}, 1)


def test_a_worker_that_lost_its_lease_cannot_overwrite_the_one_that_took_over(kind):
    def work(job, progress):
        if job.attempts == 1:
            run_all()
        return job.attempts

    job = kind(work)
    jobs.run_job(job.id)
    assert (fresh(job).state, fresh(job).result) == (JobState.DONE, 2)


@pytest.mark.parametrize(
    ("error", "attempts", "message"),
    [
        (InputError("no text", place="line 3"), 1, "line 3: no text"),
        (ValueError("half a character: \ud83d\0"), running.MAX_ATTEMPTS, "ValueError: half a character: ?"),
    ],
)
def test_bad_input_fails_at_once_and_a_fault_after_a_few_tries(kind, error, attempts, message):
    def fail(job, progress):
        raise error

    job = kind(fail)
    run_all()
    assert (fresh(job).state, fresh(job).attempts, fresh(job).error) == (JobState.FAILED, attempts, message)


def test_a_full_disk_is_waited_out_however_long_it_lasts(transactional_db, kind):
    tries = count(1)

    def write(job, progress):
        if (tried := next(tries)) < 10:
            raise OSError(errno.ENOSPC, "No space left on device")
        return tried

    job = kind(write)
    run_all()
    assert (fresh(job).state, fresh(job).result, fresh(job).error) == (JobState.DONE, 10, "")


def test_a_job_that_kills_every_worker_is_given_up(kind):
    def die(job, progress):
        raise Killed

    job = kind(die)
    for _ in range(running.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            run_all()
    run_all()
    assert fresh(job).state == JobState.FAILED
    assert "memory" in fresh(job).error


def test_jobs_of_one_key_queue_once_and_run_one_at_a_time(kind):
    def work(job, progress):
        return job.id == first.id and jobs.run_job(jobs.enqueue("test", None, key="k").id)

    first = kind(work, key="k")
    assert jobs.enqueue("test", None, key="k").id == first.id
    run_all()
    assert list(Job.objects.values_list("state", "result")) == [(JobState.DONE, False)] * 2


def test_a_waiting_job_does_not_start_before_the_change_that_counts_on_it_is_committed(transactional_db, kind, admin):
    job = kind(lambda job, progress: type(admin).objects.get(id=admin.id).email, key="k")

    def work():
        jobs.run_job(job.id)
        connection.close()

    worker = threading.Thread(target=work)
    with transaction.atomic():
        type(admin).objects.update(email="new@example.org")
        assert jobs.enqueue("test", None, key="k").id == job.id
        worker.start()
        worker.join(0.3)
    worker.join()
    assert fresh(job).result == "new@example.org"


def test_a_delayed_job_waits(kind):
    assert not jobs.run_job(kind(lambda job, progress: None, delay=60).id)


def test_a_large_run_starves_neither_a_small_one_nor_a_person(db):
    jobs.enqueue_many(Job(kind="large") for _ in range(500))
    large = list(Job.objects.order_by("id"))
    Job.objects.filter(id__lte=large[20].id).update(state=JobState.DONE)
    jobs.enqueue("tidy", None, priority=Priority.BACKGROUND)
    jobs.enqueue_many(Job(kind="small") for _ in range(3))
    jobs.enqueue("preview", None, priority=Priority.WAITED_FOR)
    order = list(Job.objects.due().values_list("kind", flat=True))
    assert order == ["preview", *["small"] * 3, *["large"] * 79, "tidy", *["large"] * 400]


def test_long_jobs_of_many_projects_take_a_bounded_number_of_helpers_and_leave_room_for_what_is_watched(db):
    for number in range(10):
        own = projects.create_project(None, name=f"Trial {number}", labels=[Label("Disease")])
        jobs.enqueue("replay", own, delay=-60)
        jobs.enqueue("ask-outside-model", own, key=f"{number}:1")
        jobs.enqueue("ask-outside-model", own, key=f"{number}:2")
    while job := lanes.for_helpers().due().first():
        Job.objects.filter(id=job.id).update(state=JobState.RUNNING, due_at=timezone.now() + running.LEASE)
    at_work = Counter(Job.objects.filter(state=JobState.RUNNING).values_list("kind", flat=True))
    assert at_work == {"replay": lanes.MOST_PROJECTS, "ask-outside-model": 10}
    preview = jobs.enqueue("preview", own, priority=Priority.WAITED_FOR, delay=-60)
    assert list(lanes.for_helpers().due()) == [preview]


@pytest.mark.parametrize(("at_work", "waiting"), [("find-doubts", "learn"), ("index-vocabulary", "find-doubts")])
def test_a_search_for_doubts_and_the_other_jobs_of_its_project_do_not_wait_for_each_other(project, at_work, waiting):
    jobs.enqueue(at_work, project)
    Job.objects.update(state=JobState.RUNNING, due_at=timezone.now() + running.LEASE)
    job = jobs.enqueue(waiting, project, delay=-60)
    assert list(lanes.for_helpers().due()) == [job]
