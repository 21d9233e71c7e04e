"""Cancelling jobs and trying them again, when a person asks for it."""

from collections import defaultdict
from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet

from annotator import history, jobs
from annotator.history.entries.upkeep import JobsCancelled, JobsRetried
from annotator.jobs.overview import title_of
from annotator.models import Job, JobState, Project


@transaction.atomic
def cancel(chosen: QuerySet[Job]) -> int:
    return _change(chosen.filter(state__in=(JobState.QUEUED, JobState.RUNNING)), jobs.cancel, JobsCancelled)


@transaction.atomic
def retry(chosen: QuerySet[Job]) -> int:
    return _change(chosen.filter(state__in=(JobState.FAILED, JobState.CANCELLED)), jobs.retry, JobsRetried)


def _change(chosen: QuerySet[Job], change: Callable[[QuerySet[Job]], int], kind: type[JobsCancelled]) -> int:
    """An admin may choose the jobs of several projects, and each project's History tells of its own."""
    found: dict[int | None, set[tuple[str, int | None]]] = defaultdict(set)
    for project_id, name, number in chosen.order_by().values_list("project", "kind", "batch__number").distinct():
        found[project_id].add((name, number))
    total = 0
    for owner, own in found.items():
        if count := change(chosen.filter(project=owner)):
            titles = sorted({title_of(name) for name, _ in own})
            numbers = {number or 0 for _, number in own}
            entry = kind(count, titles, sorted(numbers) if all(numbers) else [])
            history.record(Project.objects.filter(id=owner or 0).first(), entry)
            total += count
    return total
