"""The state of the queue, for the jobs pages, their API and the readiness check."""

from datetime import timedelta

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.jobs.running import KINDS
from annotator.models import Batch, Job, JobState, Project
from annotator.models.jobs import JobQuerySet

STALLED_AFTER = timedelta(seconds=60)


def jobs_of(project: Project | None) -> JobQuerySet:
    """Of one project, or of the whole installation. The latest come first."""
    return (Job.objects.filter(project=project) if project else Job.objects.all()).order_by("-id")


def listed(project: Project | None, *, state: str = "") -> JobQuerySet:
    """The rows of a list of jobs, without their large fields."""
    chosen = jobs_of(project).filter(state=state) if state else jobs_of(project)
    return chosen.select_related("project", "batch").defer("payload", "result", "project__scheme")


def title_of(kind: str) -> str:
    return KINDS[kind].title if kind in KINDS else kind


def are_stalled() -> bool:
    """Whether a job has long been waiting while no worker does anything."""
    now = timezone.now()
    overdue = Job.objects.due().filter(due_at__lt=now - STALLED_AFTER)
    return overdue.exists() and not Job.objects.filter(state=JobState.RUNNING, due_at__gt=now).exists()


def jobs_named(project: Project | None, job_id: int | None = None, number: int | None = None) -> QuerySet[Job]:
    """The jobs that an address names: one job, those of one batch, or those of every batch."""
    within = jobs_of(project)
    if job_id is not None:
        return within.filter(id=get_object_or_404(within, id=job_id).id)
    if project and number is not None:
        return within.filter(batch=get_object_or_404(Batch.objects.of(project), number=number))
    return within.filter(batch__isnull=False)
