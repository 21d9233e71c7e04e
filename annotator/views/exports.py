from functools import partial

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from annotator.access import Access, Request, page
from annotator.actions import exporting
from annotator.inputs.files import ExportChoices
from annotator.models import JobState, Project, StoredFile
from annotator.views.forms import Form


@page(Access.LEAD)
def export(request: Request, project: Project) -> HttpResponse:
    recent = list(project.jobs.filter(kind="export").order_by("-id")[:6])
    form = Form(request, ExportChoices, {name: recent[0].payload[name] for name in ("layer", "to") if recent})
    if form.submits(partial(exporting.start_export, project)):
        return redirect("export", project.slug)
    return render(request, "uploads/export.html", {"form": form, "recent": recent})


@page(Access.LEAD)
def download(request: Request, project: Project, job_id: int) -> HttpResponseBase:
    return exported_file(project, job_id)


def exported_file(project: Project, job_id: int) -> StreamingHttpResponse:
    job = get_object_or_404(project.jobs, id=job_id, kind="export", state=JobState.DONE)
    return file_response(get_object_or_404(project.files, id=job.result["file"]))


def file_response(file: StoredFile) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.name), "Content-Length": file.size}
    return StreamingHttpResponse(file.read(), "application/octet-stream", headers=headers)
