from functools import partial

import msgspec
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotator import downloads
from annotator.access import Access, Request, button, page
from annotator.actions import schemes
from annotator.inputs import checked
from annotator.inputs.on_disk import on_disk
from annotator.inputs.projects import (
    AttributeLines,
    LabelDetails,
    Merge,
    Move,
    SchemeFile,
)
from annotator.models import Project
from annotator.text import Label, Scheme
from annotator.views.forms import Form


@page(Access.LEAD)
def labels(request: Request, project: Project) -> HttpResponse:
    form = Form(request, SchemeFile)
    if form.submits(partial(_add_from_file, project)):
        messages.success(request, f"Added {len(form.result)} of the file's labels. The project had any others already.")
        return redirect("labels", project.slug)
    return render(request, "projects/labels.html", {"form": form})


def _add_from_file(project: Project, file: UploadedFile) -> list[Label]:
    from annotator.formats.reading.schemes import read_scheme

    with on_disk(file) as path:
        return schemes.add_missing_labels(project, read_scheme(path))


@page(Access.LEAD)
def download_scheme(request: Request, project: Project) -> HttpResponse:
    scheme = Scheme(tuple(label.replace(id="", former_names=()) for label in project.scheme.active))
    content = msgspec.json.format(msgspec.json.encode(scheme))
    return downloads.attachment(f"{project.slug}-scheme.json", "application/json", content)


@page(Access.LEAD)
def new_label(request: Request, project: Project) -> HttpResponse:
    form = Form(request, LabelDetails, _in_form(Label("")))
    if form.submits(lambda **given: schemes.add_labels(project, [Label(**given)])):
        messages.success(request, f"Added “{form.result[0].name}”.")
        return redirect("labels", project.slug)
    return render(request, "projects/label.html", {"form": form})


@page(Access.LEAD)
def edit_label(request: Request, project: Project, label_id: str) -> HttpResponse:
    label = next((label for label in project.scheme.active if label.id == label_id), None)
    if label is None:
        raise Http404
    form = Form(request, LabelDetails, _in_form(label))
    merge = Form(request, Merge, name="merge")
    if form.submits(partial(schemes.change_label, project, label_id)):
        messages.success(request, f"Saved “{form.result.name}”.")
    elif merge.submits(partial(schemes.merge_label, project, label_id)):
        messages.success(request, f"Every “{label.name}” span is now “{merge.result.name}”.")
    else:
        return render(request, "projects/label.html", {"form": form, "merge": merge, "label": label})
    return redirect("labels", project.slug)


def _in_form(label: Label) -> dict[str, object]:
    attributes = map(AttributeLines.line_of, label.attributes)
    return {**msgspec.structs.asdict(label), "examples": "\n".join(label.examples), "attributes": "\n".join(attributes)}


@button(Access.LEAD)
def move_label(request: Request, project: Project, label_id: str) -> HttpResponse:
    schemes.move_label(project, label_id, **checked(Move, request.POST.dict()))
    return redirect("labels", project.slug)
