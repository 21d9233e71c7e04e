"""Puts jobs on the queue, cancels them, and queues stopped ones again."""

from collections.abc import Iterable
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from annotator.db.bulk import insert_rows
from annotator.db.raw import select
from annotator.models import Batch, Job, JobState, Priority, Project

jobs_queued = Signal()  # jobs; sent after commit, so that workers start at once instead of at their next look

GIVE_WAY = {10: 1, 100: 4}  # from this place in a run, by so many steps of priority: in the end, to background jobs


def enqueue(
    kind: str,
    project: Project | None,
    payload: dict[str, Any] | None = None,
    *,
    batch: Batch | None = None,
    key: str = "",
    priority: Priority = Priority.NORMAL,
    delay: float = 0,
) -> Job:
    """Queues a job to start in `delay` seconds. With a `key`, one of that kind and key that still waits will do."""
    if key and (waiting := _waiting(kind, key)):
        return waiting
    due_at = timezone.now() + timedelta(seconds=delay)
    job = Job(kind=kind, project=project, payload=payload or {}, batch=batch, key=key, priority=priority, due_at=due_at)
    job.save()
    _announce([job])
    return job


def enqueue_many(jobs: Iterable[Job]) -> None:
    """Queues a run of jobs at once. Its later ones give way to others, so that a large import starves no small job."""
    jobs = list(jobs)
    for index, job in enumerate(jobs):
        job.priority += max((steps for place, steps in GIVE_WAY.items() if index >= place), default=0)
    fields = [field.attname for field in Job._meta.concrete_fields if not field.primary_key]
    insert_rows(Job, fields, map(attrgetter(*fields), jobs))
    _announce(jobs)


def cancel(jobs: QuerySet[Job]) -> int:
    """Cancels those that wait or run, and says how many.

    A running job stops at its next report of progress. If it makes none, its process is ended.
    """
    active = jobs.filter(state__in=(JobState.QUEUED, JobState.RUNNING))
    return active.update(state=JobState.CANCELLED, lease="", finished_at=timezone.now())


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> int:
    """Queues those that failed or were cancelled again, and says how many."""
    stopped = jobs.filter(state__in=(JobState.FAILED, JobState.CANCELLED))
    _announce(list(stopped.only("due_at")))
    return stopped.update(state=JobState.QUEUED, attempts=0, error="", due_at=timezone.now(), finished_at=None)


def _waiting(kind: str, key: str) -> Job | None:
    """Holds the row until the caller commits, or it could run before there is anything new for it to see."""
    waiting = select(Job, "kind = {} AND key = {} AND state = {} LIMIT 1", kind, key, JobState.QUEUED, lock="FOR SHARE")
    return next(iter(waiting), None)


def _announce(jobs: list[Job]) -> None:
    # A lost announcement only delays a job: workers also look through the table.
    transaction.on_commit(lambda: jobs_queued.send(Job, jobs=jobs), robust=True)
