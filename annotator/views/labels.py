"""The lead's pages for adding, changing, merging and ordering labels of all kinds, and groups of categories."""

from functools import partial
from typing import Any

import msgspec
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from rest_framework.serializers import Serializer

from annotator import downloads, wording
from annotator.access import Access, Request, button, page
from annotator.actions import category_groups, schemes
from annotator.errors import InputError
from annotator.models import Project
from annotator.queries import label_use
from annotator.queries.labels import active_label, label_content, preview_merge
from annotator.queries.lacking import newly_lacking
from annotator.queries.misfits import misfits
from annotator.serializers import checked
from annotator.serializers.category_groups import GroupDetails
from annotator.serializers.labels import (
    CategoryDetails,
    Merge,
    Move,
    RelationDetails,
    SchemeFile,
    SpanChange,
    SpanDetails,
)
from annotator.serializers.on_disk import on_disk
from annotator.text import Label, Scheme
from annotator.text.annotations import LAYERS, Kind
from annotator.text.relation_ends import ends_in_words
from annotator.text.renaming import Renaming
from annotator.text.scheme_changes import merge_fault
from annotator.text.scheme_checks import NOUNS
from annotator.views.attribute_controls import answer_options, settings_rows
from annotator.views.forms import Form
from annotator.views.vocabulary_controls import tie_controls
from annotator.vocabularies import tied_to

_FORMS: dict[Kind, type[Serializer]] = {"span": SpanChange, "relation": RelationDetails, "category": CategoryDetails}
_NO_IDS = {"concept_ids": ""}


@page(Access.LEAD)
def labels(request: Request, project: Project) -> HttpResponse:
    form, scheme = Form(request, SchemeFile), project.scheme
    if form.submits(partial(_add_from_file, request, project, "span")):
        return redirect("labels", project.slug)
    ties = tied_to(project, scheme.span_labels)
    context = {
        "form": form,
        "relations": [(label, ends_in_words(label)) for label in scheme.of_kind["relation"]],
        "span_labels": [(label, ties.get(label.id)) for label in scheme.span_labels],
        "groups": scheme.groups.items(),
        "merged": [(label, scheme.by_reference[label.id]) for label in scheme.merged],
    }
    return render(request, "annotator/projects/labels.html", context)


def _add_from_file(request: Request, project: Project, kind: Kind, file: UploadedFile) -> None:
    from annotator.formats.reading.schemes import read_scheme

    with on_disk(file) as path:
        added = schemes.add_missing_labels(project, read_scheme(path, kind))
    messages.success(request, f"Added {len(added)} of the file's labels. The project had any others already.")


@page(Access.LEAD)
def download_scheme(request: Request, project: Project) -> HttpResponse:
    scheme = Scheme(tuple(label.as_new().replace(former_names=()) for label in project.scheme.active))
    content = msgspec.json.format(msgspec.json.encode(scheme))
    return downloads.attachment(project, f"{project.slug}-scheme.json", "application/json", content)


@page(Access.LEAD)
def new_label(request: Request, project: Project, kind: Kind = "span") -> HttpResponse:
    blank = Label("", kind=kind)
    form = Form(request, RelationDetails if kind == "relation" else SpanDetails, _NO_IDS | label_content(blank))
    if form.submits(lambda **given: schemes.add_labels(project, [blank.replace(**given)])):
        messages.success(request, f"Added “{form.result[0].name}”.")
        return redirect("labels", project.slug)
    file_form = Form(request, SchemeFile, name="file") if kind == "relation" else None
    if file_form and file_form.submits(partial(_add_from_file, request, project, kind)):
        return redirect("labels", project.slug)
    return render(request, "annotator/projects/label.html", {**_shown(project, form, blank), "file_form": file_form})


@page(Access.LEAD)
def edit_label(request: Request, project: Project, label_id: str) -> HttpResponse:
    """A label's page. It first asks what becomes of values that a change would leave behind, and also merges."""
    before = project.scheme
    if (label := before.latest(label_id)) is None:
        raise Http404
    if "into" in request.GET or request.POST.get("form") == "merge":
        return _merge(request, project, label)
    if request.POST.get("form") == "unmerge":
        schemes.undo_merge(project, label.id, author=request.user)
        return _done(request, project, before, f"“{label.name}” is a {NOUNS[label.kind]} of its own again.")
    asking = Form(request, SpanChange)
    questions = asking.result if label.kind == "span" and asking.submits(partial(_questions, project, label)) else []
    form = Form(request, _FORMS[label.kind], _NO_IDS, versioned=schemes.versioned_label(project, label))
    change = partial(schemes.change_label, project, label.id, author=request.user)
    if form.is_current() and all(question.answered for question in questions) and form.submits(change):
        done = _done(request, project, before, _saved(project, label, form.result))
        for warning in label_use.tie_warnings(project, label, form.result):
            messages.warning(request, warning)
        return done
    context = {
        **_shown(project, form, label),
        "label": label,
        "merged_into": label.merged_into and project.scheme.by_reference[label.id],
        "targets": [other for other in project.scheme.active if not merge_fault(label, other)],
        "questions": [] if form.conflict else [(question, answer_options(question)) for question in questions],
    }
    return render(request, "annotator/projects/label.html", context)


def _shown(project: Project, form: Form, label: Label) -> dict[str, Any]:
    """The form, and what is drawn from its values as they are now."""
    context = {"form": form, "kind": label.kind, "noun": NOUNS[label.kind], "layer": LAYERS[label.kind]}
    if label.kind == "span":
        return context | {"settings": settings_rows(form, label), "ties": tie_controls(project, form)}
    if label.kind == "relation":
        typed = label.replace(
            name=form["name"].value,
            directed=form["directed"].value in (True, "true"),
            between=form["between"].value or label.between,
            **{end: tuple(one["value"] for one in form[end].options if one["chosen"]) for end in ("heads", "tails")},
        )
        return context | {"typed": typed, "ends": ends_in_words(typed)}
    return context


def _questions(
    project: Project, label: Label, renamed: list[Renaming], unstated: object = (), **changes: Any
) -> list[label_use.RenamingQuestion]:
    return label_use.renaming_questions(project, active_label(project, label.id), label.replace(**changes), renamed)


def _saved(project: Project, old: Label, new: Label) -> str:
    said = [
        f"“{one.value or one.attribute}” is " + (f"now “{one.to}” on every span." if one.to else "left out.")
        for one in project.scheme.renamings_of(old.id)[:10]
    ]
    return " ".join([f"Saved “{new.name}”.", *said])


def _done(request: Request, project: Project, before: Scheme, message: str) -> HttpResponse:
    """Back to the list, which also says how much work the change has left outside the scheme."""
    messages.success(request, message)
    if unfit := misfits(project, before, project.scheme).in_words():
        messages.warning(request, f"Some work no longer fits the scheme: {unfit}. Nothing was deleted.")
    if lacking := newly_lacking(project, before, project.scheme):
        documents = wording.some(lacking, "document")
        ways = "It stays out of exports and releases until an adjudicator adds that, or it is no longer required."
        messages.warning(request, f"The gold of {documents} lacks what is now required, and is not settled. {ways}")
    return redirect("labels", project.slug)


def _merge(request: Request, project: Project, label: Label) -> HttpResponse:
    """First what the merge would do, and then the merge."""
    form = Form(request, Merge, name="merge")
    if form.submits(partial(schemes.merge_label, project, label.id, author=request.user)):
        messages.success(request, f"Every “{label.name}” {label.kind} is now “{form.result.name}”.")
        return redirect("labels", project.slug)
    into = request.POST.get("into") or request.GET.get("into", "")
    try:
        preview = preview_merge(project, label.id, into=into)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("labels", project.slug)
    context = {
        "label": label,
        "layer": LAYERS[label.kind],
        "target": project.scheme.by_reference[into],
        "preview": preview,
        "changed_ends": [(one, ends_in_words(one)) for one in preview.changed_ends],
    }
    return render(request, "annotator/projects/merge.html", context)


@button(Access.LEAD)
def move_label(request: Request, project: Project, label_id: str) -> HttpResponse:
    schemes.move_label(project, label_id, **checked(Move, request.POST.dict()))
    return redirect("labels", project.slug)


@page(Access.LEAD)
def new_group(request: Request, project: Project) -> HttpResponse:
    form, file_form = Form(request, GroupDetails, {"one_of": True}), Form(request, SchemeFile, name="file")
    if form.submits(partial(category_groups.add_group, project, author=request.user)):
        messages.success(
            request, f"Added “{form.result.name}”. To give a category a definition or another key, edit it."
        )
        return redirect("labels", project.slug)
    if file_form.submits(partial(_add_from_file, request, project, "category")):
        return redirect("labels", project.slug)
    return render(request, "annotator/projects/group.html", {"form": form, "file_form": file_form})


@page(Access.LEAD)
def edit_group(request: Request, project: Project, label_id: str) -> HttpResponse:
    """The page of the group that this category is in."""
    before = project.scheme
    if (label := before.by_reference.get(label_id)) is None:
        raise Http404
    if label.kind != "category":
        return redirect("edit-label", project.slug, label.id)
    form = Form(request, GroupDetails, versioned=category_groups.versioned_group(project, label.id))
    if form.submits(partial(category_groups.change_group, project, label.id, author=request.user)):
        return _done(request, project, before, "Saved the group.")
    context = {"form": form, "group": label.group, "categories": before.groups[label.group]}
    return render(request, "annotator/projects/group.html", context)
