"""Cancelling jobs and trying them again. Without a project, these are an admin's buttons, for any job."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from annotator.access import Request
from annotator.actions import job_control
from annotator.addresses import previous_page
from annotator.jobs import overview
from annotator.jobs.overview import jobs_named
from annotator.models import JobState, Project


def cancel(request: Request, project: Project | None = None, **which: int) -> HttpResponse:
    job_control.cancel(jobs_named(project, **which))
    return back(request, project)


def retry(request: Request, project: Project | None = None, **which: int) -> HttpResponse:
    job_control.retry(jobs_named(project, **which))
    return back(request, project)


def retry_failed(request: Request, project: Project | None = None) -> HttpResponse:
    count = job_control.retry(overview.jobs_of(project).filter(state=JobState.FAILED))
    messages.success(request, f"{count:,} {pluralize(count, 'job was,jobs were')} queued again.")
    return redirect("jobs", project.slug) if project else redirect("admin-jobs")


def back(request: Request, project: Project | None, otherwise: str = "batches") -> HttpResponse:
    """Returns to the page that the button was on."""
    if previous := previous_page(request):
        return redirect(previous)
    return redirect(otherwise, project.slug) if project else redirect("admin-jobs")
