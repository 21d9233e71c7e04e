"""Runs a job: claims it under a lease, watches it, and records its end or tries it again."""

import logging
import os
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error, IntegrityError, close_old_connections, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator import history
from annotator.errors import InputError
from annotator.jobs.activity import activity
from annotator.models import Job, JobState
from annotator.models.jobs import JobQuerySet
from annotator.outages import is_outage

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=settings.JOB_LEASE_SECONDS)
RETRY_AFTER = timedelta(seconds=5)
MAX_ATTEMPTS = 4
PROGRESS_EVERY_SECONDS = 0.3
WATCH_EVERY_SECONDS = 0.25
GRACE_SECONDS = 2  # for a stopped job that computes to notice by itself, and tidy up


@dataclass(frozen=True)
class JobKind:
    function: str  # a dotted path, so that only workers import it; called with the Job and a Progress
    title: str
    keep: bool  # whether the row stays once the job is done
    outside: bool = False
    heavy: bool = False
    long: bool = False
    expires: timedelta | None = None  # so long after its end, housekeeping deletes it with its result and files


KINDS: dict[str, JobKind] = {}


def job_kind(
    name: str,
    function: str,
    title: str,
    *,
    keep: bool = True,
    outside: bool = False,
    heavy: bool = False,
    long: bool = False,
    expires: timedelta | None = None,
) -> None:
    """Registers a kind of job; apps call this when they are ready. What the function returns is the job's result.

    An `outside` job waits on the network or on other people's code, and so runs in a process of its own. Those whose
    keys agree up to the first colon are for one service, and take turns. A `heavy` job loads a large model, so
    such jobs share one process on each worker, which runs nothing else. A `long` job computes for minutes in one
    go, so it has a lane apart from the project's other jobs.
    """
    KINDS[name] = JobKind(function, title, keep, outside, heavy, long, expires)


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Progress:
    """Call it often with (done, total): it moves the progress bar, and is where a cancelled job stops."""

    def __init__(self, held: JobQuerySet) -> None:
        self._held, self._reported_at = held, time.monotonic()
        self.over = threading.Event()  # the job has ended, or has been told to

    def __call__(self, done: int, total: int = 0) -> None:
        if time.monotonic() - self._reported_at >= PROGRESS_EVERY_SECONDS:
            if not self._held.update(done=done, total=total):
                self.over.set()
                raise Stopped
            self._reported_at = time.monotonic()

    def misses_its_stop(self, grace: float) -> bool:
        """Whether the job has been stopped, and so many seconds later has still made no report that would tell it."""
        if time.monotonic() - self._reported_at < grace or self._held.exists():
            return False
        return not self.over.wait(grace)


def run_job(job_id: int, lease: str = "") -> bool:
    """Runs the job unless it is not due or someone else holds it. Every kind of worker comes through here."""
    lease = lease or uuid.uuid4().hex
    try:
        with transaction.atomic():
            if not _claim(Job.objects.due().filter(id=job_id), lease):
                return False
            job = Job.objects.select_related("project").get(id=job_id)
    except IntegrityError:
        return False  # another of its key was claimed in the same moment
    held = Job.objects.filter(state=JobState.RUNNING, lease=lease)
    with activity.running(held), history.acting(history.SERVER):  # also where a command runs it
        _attempt(job, held)
    return True


def take_along(job: Job, room: int) -> list[Any]:
    """Claims the next jobs of this kind and project whose `total`s fit the room, and gives their payloads to do too.

    They share its lease, and so end as it does. After a failure each is tried alone.
    """
    waiting = Job.objects.due().filter(state=JobState.QUEUED, kind=job.kind, project=job.project_id, attempts=0)
    if job.attempts > 1 or room < max(job.total, 1):
        return []
    next_ones = waiting.filter(total__gt=0).select_for_update(skip_locked=True)[: room // max(job.total, 1)]
    try:
        with transaction.atomic():
            rows = next_ones.values_list("id", "payload", "total")
            taken = {pk: payload for pk, payload, total in rows if (room := room - total) >= 0}
            _claim(Job.objects.filter(id__in=list(taken)), job.lease)
    except IntegrityError:
        return []
    return list(taken.values())


def run_next(jobs: JobQuerySet, lease: str = "") -> bool:
    """Runs the most urgent of these jobs that no other worker takes first."""
    # One state at a time, since the index then gives the order, and a long queue is not sorted for every job.
    due = jobs.due().values_list("priority", "id")
    first = sorted([*due.filter(state=JobState.RUNNING)[:20], *due.filter(state=JobState.QUEUED)[:20]])
    return any(run_job(job_id, lease) for _, job_id in first)


def run_until_done(jobs: JobQuerySet) -> Iterator[int]:
    """Runs these jobs here, beside any worker, until none is left. Yields how many remain after each step."""
    while remaining := jobs.active().count():
        yield remaining
        # Counting after each of very many small jobs would take longer than they do.
        until, ran = time.monotonic() + PROGRESS_EVERY_SECONDS, False
        while time.monotonic() < until and run_next(jobs):
            ran = True
        if not ran:
            time.sleep(0.05)


def hand_back(held: JobQuerySet, *, after: timedelta = timedelta(), error: str = "") -> None:
    """Queues a running job again without counting the attempt, since what stopped it was not its own fault."""
    held.update(state=JobState.QUEUED, lease="", due_at=timezone.now() + after, attempts=F("attempts") - 1, error=error)


def _claim(jobs: JobQuerySet, lease: str) -> int:
    return jobs.update(state=JobState.RUNNING, lease=lease, due_at=timezone.now() + LEASE, attempts=F("attempts") + 1)


def _attempt(job: Job, held: JobQuerySet) -> None:
    if job.attempts > MAX_ATTEMPTS:
        _end(held, JobState.FAILED, error="The worker stopped each time that it tried this. It may lack memory.")
        return
    try:
        kind = KINDS[job.kind]
        with _watching(job, held, grace=0 if kind.outside else GRACE_SECONDS) as progress:
            result = import_string(kind.function)(job, progress)
        if kind.keep:
            _end(held, JobState.DONE, result=result, error="", done=F("total"))
        else:
            held.delete()
    except Stopped:
        hand_back(held)  # those that it took along
    except Exception as error:
        _after_error(job, held, error)


def _after_error(job: Job, held: JobQuerySet, error: Exception) -> None:
    if is_outage(error):
        logger.warning("Job %s (%s) waits for the database or for disk space", job.id, job.kind, exc_info=error)
        close_old_connections()
        hand_back(held, after=RETRY_AFTER, error="The database was away, or a disk is full. It will be tried again.")
    elif isinstance(error, InputError):
        _end(held, JobState.FAILED, error=_storable(str(error)))
    else:
        logger.error("Job %s (%s) failed", job.id, job.kind, exc_info=error)
        message = _storable(f"{type(error).__name__}: {error}")
        if job.attempts < MAX_ATTEMPTS:
            held.update(state=JobState.QUEUED, lease="", due_at=timezone.now() + RETRY_AFTER, error=message)
        else:
            _end(held, JobState.FAILED, error=message)


def _storable(message: str) -> str:
    return message[:2000].replace("\0", "").encode(errors="replace").decode()


def _end(held: JobQuerySet, state: JobState, **fields: Any) -> None:
    held.update(state=state, lease="", finished_at=timezone.now(), **fields)


@contextmanager
def _watching(job: Job, held: JobQuerySet, grace: float) -> Iterator[Progress]:
    """Keeps the lease, and enforces a stop, however rarely the job reports progress."""
    progress, finished = Progress(held.filter(id=job.id)), threading.Event()

    def watch() -> None:
        renewed = timezone.now()
        while not finished.wait(max(WATCH_EVERY_SECONDS, grace / 4)):
            try:
                if activity.is_replaceable and progress.misses_its_stop(grace):
                    logger.warning("Job %s (%s) was stopped, and its process ends with it", job.id, job.kind)
                    hand_back(held)  # those that it took along
                    os._exit(0)  # nothing else gets a thread out of a socket or out of other people's code
                if timezone.now() - renewed > LEASE / 4:
                    held.update(due_at=(renewed := timezone.now()) + LEASE)
            except Error:
                logger.warning("Could not renew a job's lease")
                connection.close()
                finished.wait(LEASE.total_seconds() / 8)
        connection.close()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield progress
    finally:
        progress.over.set()
        finished.set()
