"""Asks for newer suggestions after a change. `suggesting` runs the jobs."""

from annotator import jobs
from annotator.models import Batch, Project
from preannotate.queries.jobs import PLAN_REFRESH

QUIET_SECONDS = 1  # changes often come in a row


def refresh_soon(project: Project) -> None:
    """Queues new suggestions for the documents that no browser has fetched. Changes in a row share one job."""
    if Batch.objects.of(project).exists():
        jobs.enqueue(PLAN_REFRESH, project, key=str(project.id), delay=QUIET_SECONDS)
