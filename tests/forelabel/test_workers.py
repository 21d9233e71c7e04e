"""Real worker processes on the suite's database. They share no folder with the test, nor with each other."""

import os
import re
import signal
import socket
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotator import jobs
from annotator.actions import accounts, people, projects, uploads
from annotator.actions.importing import ImportOptions, import_documents
from annotator.models import Job, JobState, Priority, StoredDocument
from annotator.text import Document, Label, Span
from benchmarks.support.installation import Installation
from benchmarks.support.processes import FORELABEL, Process, wait_for
from benchmarks.support.services import Redis, program
from forelabel import celery
from metrics.counts import marking
from preannotate.actions.terms import add_term
from tests.support import add_batches, finish, give, need, opened


def database_url(connection):
    """For a process that is to share the test's own database."""
    given = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{given['NAME']}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=given["NAME"]).geturl()


@pytest.fixture
def stack(transactional_db):
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def redis(stack, tmp_path):
    need(program("redis-server"), "install Redis")
    return stack.enter_context(Redis(tmp_path))


@pytest.fixture
def start_worker(stack, tmp_path):
    def start(name="host", redis=None, is_ready=None, **settings):
        host = Installation(
            tmp_path / name,
            DJANGO_SETTINGS_MODULE="tests.worker_settings",
            DATABASE_URL=database_url(connection),
            REDIS_URL=redis.url if redis else "",
            **{"FORELABEL_JOB_LEASE": "2", **settings},
        )
        worker = host.worker("--concurrency=1")
        worker.is_ready = is_ready or worker.is_ready
        return stack.enter_context(worker)

    return start


@pytest.fixture(params=["celery", "embedded"])
def broker(request):
    return request.getfixturevalue("redis") if request.param == "celery" else None


either_start = pytest.mark.parametrize("method", ["fork", "spawn"])


def reaches(job, state):
    return wait_for(lambda: Job.objects.filter(id=job.id, state=state).first())


def waiting_job(file, project=None, **options):
    return jobs.enqueue("wait", project, {"file": str(file)}, **options)


@either_start
def test_celery_imports_and_pre_annotates_with_nothing_but_the_database(redis, start_worker, project, lead, method):
    start_worker(redis=redis, TEST_START_METHOD=method)
    add_term(project, lead, term="gout", label="Disease")
    file = SimpleUploadedFile("queries.txt", b"late gout\nasthma\n")
    uploads.receive(project, lead, files=[file], preview=False, batch_size=1)
    wait_for(lambda: not Job.objects.active().exists())
    documents = StoredDocument.objects.of(project).order_by("id")
    assert [[span.quote(d.text) for span in d.suggestions.spans] for d in documents] == [["gout"], []]


def test_what_one_celery_worker_has_learned_another_suggests(redis, start_worker, project, first, monkeypatch):
    monkeypatch.setattr(marking, "WAIT_SECONDS", 0)
    [sheet] = opened(*give(add_batches(project, ["gout now"]), first))
    learner = start_worker("one", redis)
    finish(sheet, [Span(0, 4, "1")])
    wait_for(lambda: not Job.objects.active().exists())
    learner.kill()
    start_worker("two", redis)
    import_documents(project, [Document("later", "late gout")], ImportOptions(), "later")
    wait_for(lambda: not Job.objects.active().exists())
    assert [span.bare() for span in StoredDocument.objects.get(name="later").suggestions.spans] == [Span(5, 9, "1")]


def test_queueing_a_job_tells_redis(redis, settings, monkeypatch):
    from redis import Redis as Client

    settings.REDIS_URL = redis.url
    monkeypatch.setenv("CELERY_BROKER_URL", redis.url)
    jobs.enqueue("export", None)
    assert wait_for(lambda: Client.from_url(redis.url).llen(celery.app.conf.task_default_queue)) == 1


def test_work_spreads_over_the_workers_and_outlives_a_killed_one_and_redis(redis, start_worker, tmp_path):
    doomed, survivor = start_worker("one", redis), start_worker("two", redis)
    both = [waiting_job(tmp_path / "go") for _ in range(2)]
    for job in both:
        reaches(job, JobState.RUNNING)
    doomed.kill()
    redis.kill()
    meanwhile = waiting_job(tmp_path / "go")
    (tmp_path / "go").touch()
    redis.start()
    done = [reaches(job, JobState.DONE) for job in [*both, meanwhile]]
    assert {job.result for job in done} <= set(survivor.family())
    assert sorted(job.attempts for job in done) == [1, 1, 2]


def test_a_cancelled_job_frees_its_worker_and_a_rested_worker_gives_back_its_memory(broker, start_worker, tmp_path):
    worker = start_worker(redis=broker, FORELABEL_WORKER_IDLE="1")
    endless = reaches(waiting_job(tmp_path / "never"), JobState.RUNNING)
    jobs.cancel(Job.objects.filter(id=endless.id))
    first = reaches(waiting_job(os.curdir), JobState.DONE).result
    wait_for(lambda: first not in worker.family())
    assert reaches(waiting_job(os.curdir), JobState.DONE).result != first


def test_a_stopped_embedded_worker_hands_its_job_back_at_once(start_worker, tmp_path):
    worker = start_worker(FORELABEL_JOB_LEASE="600")
    job = reaches(waiting_job(tmp_path / "never"), JobState.RUNNING)
    assert worker.stop() == 0
    assert reaches(job, JobState.QUEUED).attempts == 0


def test_a_killed_embedded_worker_s_job_does_not_wait_out_its_lease(start_worker, tmp_path):
    worker = start_worker(FORELABEL_JOB_LEASE="600")
    job = reaches(waiting_job(tmp_path / "go"), JobState.RUNNING)
    os.kill(worker.family()[1], signal.SIGKILL)
    (tmp_path / "go").touch()
    assert reaches(job, JobState.DONE).attempts == 2


def test_a_long_job_holds_up_only_its_own_lane_of_its_own_project(broker, start_worker, project, tmp_path):
    other = projects.create_project(None, name="Other", labels=[Label("Gene")])
    start_worker(redis=broker)
    running, queued = (waiting_job(tmp_path / "never", project) for _ in range(2))
    reaches(running, JobState.RUNNING)
    for own in (project, other):
        import_documents(own, [Document("new", "late gout")], ImportOptions(), "new")
    for job in (waiting_job(os.curdir, project, priority=Priority.WAITED_FOR), waiting_job(os.curdir, other)):
        reaches(job, JobState.DONE)
    wait_for(lambda: not StoredDocument.objects.filter(suggestions=None).exists())
    assert Job.objects.get(id=queued.id).state == JobState.QUEUED


def test_a_cancelled_job_that_reports_nothing_is_ended_and_its_worker_goes_on(broker, start_worker, tmp_path):
    worker = start_worker(redis=broker)
    stuck = jobs.enqueue("stick", None, {"file": str(tmp_path / "begun")})
    wait_for((tmp_path / "begun").exists)
    before = set(worker.family())
    jobs.cancel(Job.objects.filter(id=stuck.id))
    wait_for(lambda: before - set(worker.family()))
    reaches(waiting_job(os.curdir), JobState.DONE)
    assert Job.objects.get(id=stuck.id).state == JobState.CANCELLED


def test_a_silent_mail_server_holds_up_nothing_else(broker, start_worker, stack, first):
    silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    silent.settimeout(90)
    mail = {
        "FORELABEL_SMTP_URL": f"smtp+plain://127.0.0.1:{silent.getsockname()[1]}",
        "FORELABEL_MAIL_FROM": "a@b.test",
    }
    start_worker(redis=broker, FORELABEL_URL="http://127.0.0.1", **mail)
    people.change_person(first, email="first@example.org")
    for _ in range(2):
        accounts.ask_for_password_mail("127.0.0.1", email=first.email)
    stack.enter_context(silent.accept()[0])
    reaches(waiting_job(os.curdir, priority=Priority.WAITED_FOR), JobState.DONE)
    mails = Job.objects.filter(kind="password-mail").order_by("id").values_list("state", "error")
    assert list(mails) == [(JobState.RUNNING, ""), (JobState.QUEUED, "")]


def test_celery_starts_again_when_it_breaks_down_but_not_when_it_is_stopped(redis, start_worker, tmp_path):
    worker = start_worker(redis=redis)
    (tmp_path / "host" / "break-down").touch()
    reaches(waiting_job(os.curdir), JobState.DONE)
    assert "starts again" in worker.log.read_text()
    assert worker.stop() == 0


def test_a_spawned_process_runs_jobs_itself_and_is_replaced_after_its_rest(redis, start_worker):
    start_worker(redis=redis, TEST_START_METHOD="spawn", FORELABEL_WORKER_IDLE="1")
    for _ in range(2):
        process = Path("/proc", str(reaches(waiting_job(os.curdir), JobState.DONE).result))
        assert b"billiard.spawn" in (process / "cmdline").read_bytes()
        wait_for(lambda: not process.exists())  # noqa: B023


def test_a_worker_whose_processes_keep_dying_is_not_called_alive(broker, start_worker, tmp_path):
    (home := tmp_path / "host").mkdir()
    (deaths := home / "broken-children").touch()
    start_worker(redis=broker, is_ready=(home / "worker-parent-alive").exists, TEST_START_METHOD="spawn")
    wait_for(lambda: len(deaths.read_text()) > 1)
    assert not (home / "worker-alive").exists()
    deaths.unlink()
    wait_for((home / "worker-alive").exists)


def test_a_worker_that_is_stopped_while_it_starts_afresh_ends(redis, start_worker, tmp_path):
    worker = start_worker(redis=redis)
    (tmp_path / "host" / "break-down").touch()
    jobs.enqueue("look", None)
    wait_for(lambda: "starts again" in worker.log.read_text())
    worker.stop()
    assert worker.log.read_text().count("starts again") == 1


def test_nothing_reads_descriptor_0_while_a_job_runs(start_worker):
    start_worker()
    assert reaches(jobs.enqueue("look", None), JobState.DONE).result is True


@either_start
def test_celery_goes_on_after_a_process_dies_with_a_message_on_its_way_to_it(redis, start_worker, method):
    start_worker(redis=redis, TEST_START_METHOD=method)
    process = reaches(waiting_job(os.curdir), JobState.DONE).result
    time.sleep(0.5)
    os.kill(process, signal.SIGSTOP)
    job = waiting_job(os.curdir)
    time.sleep(2.5)
    os.kill(process, signal.SIGKILL)
    assert reaches(job, JobState.DONE).result != process


@pytest.mark.parametrize("command", ["serve --port 0", "worker", "demo --port 0"])
def test_no_child_outlives_a_stopped_command(tmp_path, command):
    with Process([*FORELABEL, *command.split()], tmp_path / "log", env=Installation(tmp_path).env) as parent:
        children = wait_for(lambda: parent.family()[1:])  # while they start, they take longest to notice
        parent.stop()
        assert not [pid for pid in children if Path("/proc", str(pid)).exists()]


def test_ctrl_c_while_the_worker_starts_prints_no_error(tmp_path):
    with Process([*FORELABEL, "worker"], tmp_path / "log", env=Installation(tmp_path).env) as parent:
        wait_for(lambda: parent.family()[1:])
        os.killpg(parent.running.pid, signal.SIGINT)  # as a terminal does
        assert parent.running.wait(30) == 0
    assert not re.search("Traceback|KeyboardInterrupt|Aborted", parent.log.read_text())
