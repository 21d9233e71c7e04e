from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotator import jobs
from annotator.access import Access, Request, button
from annotator.models import Batch, Job, Project


@button(Access.LEAD)
def cancel(request: Request, project: Project, **which: int) -> HttpResponse:
    jobs.cancel(jobs_named(project, **which))
    return back(request, project)


@button(Access.LEAD)
def retry(request: Request, project: Project, **which: int) -> HttpResponse:
    jobs.retry(jobs_named(project, **which))
    return back(request, project)


def jobs_named(project: Project, job_id: int | None = None, number: int | None = None) -> QuerySet[Job]:
    """One job, those of one batch, or those of every batch."""
    if job_id is not None:
        return project.jobs.filter(id=get_object_or_404(project.jobs, id=job_id).id)
    if number is not None:
        return project.jobs.filter(batch=get_object_or_404(Batch.objects.of(project), number=number))
    return project.jobs.filter(batch__isnull=False)


def back(request: Request, project: Project, otherwise: str = "batches") -> HttpResponse:
    referer = request.headers.get("Referer", "")
    safe = url_has_allowed_host_and_scheme(referer, {request.get_host()})
    return redirect(referer) if safe else redirect(otherwise, project.slug)
