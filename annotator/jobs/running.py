import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator.errors import InputError
from annotator.models import Job, JobState
from annotator.models.jobs import JobQuerySet

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
RETRY_AFTER = timedelta(seconds=5)
MAX_ATTEMPTS = 4
PROGRESS_EVERY_SECONDS = 0.3


@dataclass(frozen=True)
class JobKind:
    function: str  # a dotted path, so that only workers import it; called with the Job and a Progress
    title: str
    keep: bool  # whether the row stays once the job is done


KINDS: dict[str, JobKind] = {}


def job_kind(name: str, function: str, title: str, *, keep: bool = True) -> None:
    """Registers a kind of job; apps call this when they are ready. What the function returns is the job's result."""
    KINDS[name] = JobKind(function, title, keep)


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Progress:
    """Call it often with (done, total): it moves the progress bar, and is where a cancelled job stops."""

    def __init__(self, held: JobQuerySet) -> None:
        self._held, self._reported_at = held, time.monotonic()

    def __call__(self, done: int, total: int = 0) -> None:
        if time.monotonic() - self._reported_at >= PROGRESS_EVERY_SECONDS:
            if not self._held.update(done=done, total=total):
                raise Stopped
            self._reported_at = time.monotonic()


def run_job(job_id: int) -> bool:
    """Runs the job unless it is not due or someone else holds it. Every kind of worker comes through here."""
    lease = uuid.uuid4().hex
    claim = {"state": JobState.RUNNING, "lease": lease, "due_at": timezone.now() + LEASE, "attempts": F("attempts") + 1}
    if not Job.objects.due().filter(id=job_id).update(**claim):
        return False
    held = Job.objects.filter(id=job_id, lease=lease)
    job = Job.objects.select_related("project").get(id=job_id)
    if job.attempts > MAX_ATTEMPTS:
        _end(held, JobState.FAILED, error="The worker stopped each time that it tried this. It may lack memory.")
        return True
    try:
        kind = KINDS[job.kind]
        with _renewing(held):
            result = import_string(kind.function)(job, Progress(held))
    except Stopped:
        pass
    except InputError as error:
        _end(held, JobState.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.id, job.kind)
        message = f"{type(error).__name__}: {error}".replace("\0", "")[:2000]
        if job.attempts < MAX_ATTEMPTS:
            held.update(state=JobState.QUEUED, lease="", due_at=timezone.now() + RETRY_AFTER, error=message)
        else:
            _end(held, JobState.FAILED, error=message)
    else:
        if kind.keep:
            _end(held, JobState.DONE, result=result, error="", done=F("total"))
        else:
            held.delete()
    return True


def run_until_done(jobs: JobQuerySet) -> Iterator[int]:
    """Runs these jobs here, beside any worker, until none is left. Yields how many remain after each step."""
    while remaining := jobs.active().count():
        yield remaining
        if not any(run_job(job_id) for job_id in jobs.due().values_list("id", flat=True)[:5]):
            time.sleep(0.05)


def _end(held: JobQuerySet, state: JobState, **fields: Any) -> None:
    held.update(state=state, lease="", finished_at=timezone.now(), **fields)


@contextmanager
def _renewing(held: JobQuerySet) -> Iterator[None]:
    """Keeps the lease for as long as this process lives, however rarely the job reports progress."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                held.update(due_at=timezone.now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew a job's lease")
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
