from functools import partial
from typing import Any

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.access import Access, Request, button, page
from annotator.actions import uploads
from annotator.formats import FORMATS
from annotator.inputs.files import NewUpload, UploadStep
from annotator.models import Project
from annotator.text import Document, Label, Scheme
from annotator.text.scheme_checks import COLOURS
from annotator.views.forms import Form


@page(Access.LEAD)
def new_upload(request: Request, project: Project) -> HttpResponse:
    form = Form(request, NewUpload)
    if form.submits(partial(uploads.receive, project, request.user)):
        return redirect("upload-preview", project.slug, form.result.id)
    context = {
        "form": form,
        "formats": [one.title for one in FORMATS.values() if one.reads],
        "earlier": project.uploads.exclude(outcome=None).defer("preview").order_by("-id")[:10],
    }
    return render(request, "uploads/new.html", context)


@page(Access.LEAD)
def preview(request: Request, project: Project, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(project.uploads.select_related("job"), id=upload_id)
    if upload.is_imported:
        # Not as a message: the page's own polling would be the one to read it.
        return redirect(reverse("batches", args=[project.slug], query={"imported": upload.id}))
    found = upload.preview or {}
    options = msgspec.structs.asdict(uploads.options_of(upload))
    for column in ("text_column", "id_column"):
        options[column] = options[column] or found.get("input", {}).get(column, "")
    form = Form(request, UploadStep, options)
    if form.submits(partial(uploads.process, upload)):
        return redirect("upload-preview", project.slug, upload.id)
    names = list(found.get("labels", ()))
    context = {
        "upload": upload,
        "form": form,
        "found": found,
        "first": msgspec.convert(found.get("first", []), list[Document]),
        "file_scheme": Scheme(tuple(Label(n, colour=COLOURS[i % len(COLOURS)]) for i, n in enumerate(names))),
        "labels": [_mapping_row(project, name, found["labels"][name], options["labels"]) for name in names],
    }
    return render(request, "uploads/preview.html", context)


def _mapping_row(project: Project, name: str, count: int, chosen: dict[str, str]) -> dict[str, Any]:
    known = project.scheme.find(name)
    return {"name": name, "count": count, "known": known, "chosen": chosen.get(name, known.name if known else name)}


@button(Access.LEAD)
def discard(request: Request, project: Project, upload_id: int) -> HttpResponse:
    uploads.discard(get_object_or_404(project.uploads, id=upload_id))
    return redirect("upload", project.slug)
