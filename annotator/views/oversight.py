"""Jobs and history: of one project for its leads, and of the whole installation for admins."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render

from annotator.access import Request
from annotator.history.reading import Line, rows_of
from annotator.jobs import overview
from annotator.models import JobState, Project
from annotator.serializers import checked
from annotator.serializers.oversight import JobFilter
from annotator.views.forms import page_of


def job_list(request: Request, project: Project | None = None) -> HttpResponse:
    state = checked(JobFilter, request.GET.dict()).get("state", "")
    counts = dict(overview.jobs_of(project).order_by().values_list("state").annotate(Count("id")))
    page = page_of(request, overview.listed(project, state=state))
    context = {
        "page": page,
        "rows": [(job, overview.title_of(job.kind)) for job in page],
        "state": state,
        "states": [(value, label, counts.get(value, 0)) for value, label in JobState.choices],
        "failed": counts.get(JobState.FAILED),
        "busy": counts.keys() & {JobState.QUEUED, JobState.RUNNING},
        "stalled": overview.are_stalled(),
    }
    return _render(request, "annotator/oversight/jobs.html", project, context)


def history_list(request: Request, project: Project | None = None) -> HttpResponse:
    page = page_of(request, rows_of(project))
    return _render(
        request, "annotator/oversight/history.html", project, {"page": page, "lines": [Line.of(row) for row in page]}
    )


def _render(request: Request, template: str, project: Project | None, context: dict[str, object]) -> HttpResponse:
    return render(
        request,
        template,
        {**context, "frame": "annotator/projects/settings.html" if project else "annotator/admin/base.html"},
    )
