"""The lead's pages for adding, changing, merging and ordering labels."""

from functools import partial
from typing import Any

import msgspec
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotator import downloads
from annotator.access import Access, Request, button, page
from annotator.actions import schemes
from annotator.errors import InputError
from annotator.models import Project
from annotator.queries import label_use
from annotator.queries.labels import active_label, label_content, preview_merge
from annotator.serializers import checked
from annotator.serializers.labels import Merge, Move, SchemeFile, SpanChange, SpanDetails
from annotator.serializers.on_disk import on_disk
from annotator.text import Label, Scheme
from annotator.text.annotations import Kind
from annotator.text.renaming import Renaming
from annotator.views.forms import Form


@page(Access.LEAD)
def labels(request: Request, project: Project) -> HttpResponse:
    form = Form(request, SchemeFile)
    if form.submits(partial(_add_from_file, project)):
        messages.success(request, f"Added {len(form.result)} of the file's labels. The project had any others already.")
        return redirect("labels", project.slug)
    merged = [(label, project.scheme.by_reference[label.id]) for label in project.scheme.merged]
    return render(request, "annotator/projects/labels.html", {"form": form, "merged": merged})


def _add_from_file(project: Project, file: UploadedFile, kind: Kind) -> list[Label]:
    from annotator.formats.reading.schemes import read_scheme

    with on_disk(file) as path:
        return schemes.add_missing_labels(project, read_scheme(path, kind))


@page(Access.LEAD)
def download_scheme(request: Request, project: Project) -> HttpResponse:
    scheme = Scheme(tuple(label.as_new().replace(former_names=()) for label in project.scheme.active))
    content = msgspec.json.format(msgspec.json.encode(scheme))
    return downloads.attachment(project, f"{project.slug}-scheme.json", "application/json", content)


@page(Access.LEAD)
def new_label(request: Request, project: Project) -> HttpResponse:
    form = Form(request, SpanDetails, label_content(Label("")))
    if form.submits(lambda **given: schemes.add_labels(project, [Label(**given)])):
        messages.success(request, f"Added “{form.result[0].name}”.")
        return redirect("labels", project.slug)
    return render(request, "annotator/projects/label.html", {"form": form})


@page(Access.LEAD)
def edit_label(request: Request, project: Project, label_id: str) -> HttpResponse:
    """A label's page. It first asks what becomes of values that a change would leave behind, and also merges."""
    label = project.scheme.latest(label_id)
    if label is None:
        raise Http404
    if "into" in request.GET or request.POST.get("form") == "merge":
        return _merge(request, project, label)
    if request.POST.get("form") == "unmerge":
        schemes.undo_merge(project, label.id, author=request.user)
        messages.success(request, f"“{label.name}” is a label of its own again.")
        return redirect("labels", project.slug)
    asking = Form(request, SpanChange)
    questions = asking.result if asking.submits(partial(_questions, project, label)) else []
    form = Form(request, SpanChange, versioned=schemes.versioned_label(project, label))
    change = partial(schemes.change_label, project, label.id, author=request.user)
    if form.is_current() and all(question.answered for question in questions) and form.submits(change):
        messages.success(request, _saved(project, label, form.result))
        return redirect("labels", project.slug)
    context = {
        "form": form,
        "label": label,
        "merged_into": label.merged_into and project.scheme.by_reference[label.id],
        "questions": [] if form.conflict else [(question, _options(question)) for question in questions],
    }
    return render(request, "annotator/projects/label.html", context)


def _questions(
    project: Project, label: Label, renamed: list[Renaming], unstated: Any = (), **changes: Any
) -> list[label_use.RenamingQuestion]:
    return label_use.renaming_questions(project, active_label(project, label.id), label.replace(**changes), renamed)


def _options(question: label_use.RenamingQuestion) -> list[dict[str, Any]]:
    own = question.proposed.value or question.proposed.attribute
    texts = {to: f"Move them to “{to}”" for to in question.choices}
    texts[own] = f"Keep them as “{own}”" + ("" if own in question.choices else ", in exports only")
    texts[""] = "Leave them out, also of exports"
    return [
        {"value": msgspec.json.encode(one).decode(), "text": text, "chosen": one == question.proposed}
        for to, text in texts.items()
        for one in [msgspec.structs.replace(question.proposed, to=to)]
    ]


def _saved(project: Project, old: Label, new: Label) -> str:
    said = [
        f"“{one.value or one.attribute}” is " + (f"now “{one.to}” on every span." if one.to else "left out.")
        for one in project.scheme.renamings_of(old.id)[:10]
    ]
    return " ".join([f"Saved “{new.name}”.", *said])


def _merge(request: Request, project: Project, label: Label) -> HttpResponse:
    """First what the merge would do, and then the merge."""
    form = Form(request, Merge, name="merge")
    if form.submits(partial(schemes.merge_label, project, label.id, author=request.user)):
        messages.success(request, f"Every “{label.name}” span is now “{form.result.name}”.")
        return redirect("labels", project.slug)
    into = request.POST.get("into") or request.GET.get("into", "")
    try:
        preview = preview_merge(project, label.id, into=into)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("labels", project.slug)
    context = {"label": label, "target": project.scheme.by_reference[into], "preview": preview}
    return render(request, "annotator/projects/merge.html", context)


@button(Access.LEAD)
def move_label(request: Request, project: Project, label_id: str) -> HttpResponse:
    schemes.move_label(project, label_id, **checked(Move, request.POST.dict()))
    return redirect("labels", project.slug)
