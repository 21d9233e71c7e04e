"""The export page, and the download of its files."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotator import downloads
from annotator.access import Access, Request, page
from annotator.actions import exporting
from annotator.errors import InputError
from annotator.formats import FORMATS
from annotator.models import Gold, Project, Worksheet
from annotator.queries.exports import file_of
from annotator.queries.finding import yet_to_label
from annotator.serializers.files import ExportChoices
from annotator.views.forms import Form


@page(Access.LEAD)
def export(request: Request, project: Project) -> HttpResponse:
    recent = list(project.jobs.filter(kind="export").order_by("-id")[:6])
    initial = {name: recent[0].payload[name] for name in ("layer", "to") if recent}
    if not recent and Gold.objects.of(project).exists() and not Worksheet.objects.of(project).final().exists():
        initial["layer"] = "gold"
    form = Form(request, ExportChoices, initial)
    if form.submits(partial(exporting.export_soon, project, viewer=request.user.id)):
        return redirect("export", project.slug)
    also_labels = yet_to_label(project, request.user).exists()
    files = [(job, FORMATS[job.payload["to"]]) for job in recent]
    return render(request, "annotator/batches/export.html", {"form": form, "recent": files, "also_labels": also_labels})


@page(Access.LEAD)
def download(request: Request, project: Project, job_id: int) -> HttpResponseBase:
    try:
        return downloads.stored(project, file_of(project, job_id, request.user))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("export", project.slug)
