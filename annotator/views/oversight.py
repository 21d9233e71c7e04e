"""Jobs and history: of one project for its leads, and of the whole installation for admins."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator import jobs
from annotator.access import Request
from annotator.actions import history
from annotator.inputs import checked
from annotator.inputs.accounts import JobFilter
from annotator.jobs import overview
from annotator.models import JobState, Project
from annotator.views.forms import page_of


def job_list(request: Request, project: Project | None = None) -> HttpResponse:
    state = checked(JobFilter, request.GET.dict()).get("state", "")
    counts = dict(overview.jobs_of(project).order_by().values_list("state").annotate(Count("id")))
    page = page_of(request, overview.listed(project, state=state))
    context = {
        "page": page,
        "rows": [(job, overview.title_of(job)) for job in page],
        "state": state,
        "states": [(value, label, counts.get(value, 0)) for value, label in JobState.choices],
        "failed": counts.get(JobState.FAILED),
        "busy": counts.keys() & {JobState.QUEUED, JobState.RUNNING},
        "stalled": overview.are_stalled(),
    }
    return _render(request, "admin/jobs.html", project, context)


def change_jobs(request: Request, project: Project | None = None, *, verb: str, job_id: int = 0) -> HttpResponse:
    """Without an id, it tries every failed job again."""
    chosen = overview.jobs_of(project).filter(**{"id": job_id} if job_id else {"state": JobState.FAILED})
    changed = (jobs.retry if verb == "retry" else jobs.cancel)(chosen)
    done = "queued again" if verb == "retry" else "cancelled"
    messages.success(request, f"{changed:,} {'job was' if changed == 1 else 'jobs were'} {done}.")
    return redirect("jobs", project.slug) if project else redirect("admin-jobs")


def history_list(request: Request, project: Project | None = None) -> HttpResponse:
    return _render(request, "admin/history.html", project, {"page": page_of(request, history.entries(project))})


def _render(request: Request, template: str, project: Project | None, context: dict[str, object]) -> HttpResponse:
    return render(request, template, {**context, "frame": "projects/settings.html" if project else "admin/base.html"})
