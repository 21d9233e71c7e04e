"""Hands out an adjudication as a job, where a request would take too long."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator import history, jobs
from annotator.jobs.running import Stopped
from annotator.models import Assignment, Job, Project, User
from annotator.queries.assignable import check_present
from annotator.queries.finding import numbered_batches
from curation.adjudication.adjudicating import HandedOut, start_adjudication
from curation.work import priority_for

KIND = "hand-out-adjudication"
MOST_AT_ONCE = 2000  # documents: under a second, even of abstracts
SHOWN_FOR = timedelta(hours=1)


def hand_out(project: Project, *, batches: Sequence[int] = (), **choices: Any) -> HandedOut | Job:
    """Does it at once if that is quick, and otherwise queues the job."""
    is_quick = sum(batch.size for batch in numbered_batches(project, batches)) <= MOST_AT_ONCE
    return (start_adjudication if is_quick else queue)(project, batches=batches, **choices)


@transaction.atomic
def queue(project: Project, *, adjudicators: Sequence[User], batches: Sequence[int] = (), **choices: Any) -> Job:
    """Takes the choices of `start_adjudication`. If the same is under way, as after a double click, it will do."""
    project.lock()
    chosen = numbered_batches(project, batches)
    check_present(project, adjudicators, field="adjudicators")
    payload = {
        "by": msgspec.to_builtins(history.current_actor()),
        "adjudicators": [person.id for person in adjudicators],
        "choices": choices | {"batches": [batch.number for batch in chosen]},
    }
    for job in jobs_of(project).filter(finished_at=None):
        if all(job.payload[name] == payload[name] for name in ("adjudicators", "choices")):
            return job
    return jobs.enqueue(KIND, project, payload, priority=priority_for(chosen))


def jobs_of(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=KIND).order_by("-id")


def latest(project: Project) -> list[Job]:
    """The last hand-out, unless it ended long ago, after any that were still under way when it was asked for."""
    active = Q(finished_at=None)
    recent = jobs_of(project).filter(active | Q(finished_at__gt=timezone.now() - SHOWN_FOR))
    last = recent.first()
    return list(recent.filter(active | Q(finished_at__gte=last.created_at)).reverse()) if last else []


def counts_of(job: Job) -> dict[str, int]:
    """What it has handed out, also if it stopped part of the way."""
    done = job.result or job.payload.get("so_far", {})
    return {name: done.get(name, 0) for name in HandedOut().counts()}


def run(job: Job, progress: jobs.Progress) -> dict[str, int]:
    """What is handed out is noted on the job in the same transaction, so a second run goes on from there."""
    project, before = job.project, job.payload.get("so_far", {})
    assert project is not None

    def note(handed: HandedOut) -> None:
        ids = {"assignments": [one.id for one in handed.assignments], "entry": handed.entry and handed.entry.id}
        payload = job.payload | {"so_far": handed.counts() | ids}
        if not Job.objects.filter(id=job.id, lease=job.lease).update(payload=payload):
            raise Stopped

    so_far = HandedOut(
        documents=before.get("documents", 0),
        unanimous=before.get("unanimous", 0),
        assignments=list(Assignment.objects.filter(id__in=before.get("assignments", ())).order_by("id")),
        entry=project.history.filter(id=before.get("entry")).first(),
    )
    people = list(User.objects.in_bulk(job.payload["adjudicators"]).values())
    with history.acting(msgspec.convert(job.payload["by"], history.Actor)):
        choices = job.payload["choices"] | {"so_far": so_far, "after_page": note, "progress": progress}
        return start_adjudication(project, adjudicators=people, **choices).counts()
