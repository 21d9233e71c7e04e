"""The kinds of job that pages tell about, and how far they have got."""

from django.db.models import QuerySet

from annotator.models import Batch, Job, JobState, Project

SUGGEST, REFRESH, PLAN_REFRESH = "suggest", "refresh", "plan-refresh"
READ, INDEX = "read-dictionary", "index-vocabulary"


def pre_annotation_state(project: Project) -> dict[str, int]:
    """How many jobs are still making suggestions, and whether there is anything to pre-annotate."""
    running = project.jobs.active().filter(kind__in=(SUGGEST, REFRESH, PLAN_REFRESH))
    return {"jobs_left": running.count(), "has_batches": Batch.objects.of(project).exists()}


def unfinished_uploads(project: Project) -> QuerySet[Job]:
    """The dictionary files that are being read, or could not be."""
    return project.jobs.filter(kind=READ).exclude(state=JobState.DONE).order_by("id")
