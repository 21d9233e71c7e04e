"""The pages and buttons for a project's sources: their list, uploads, and those that were removed."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from annotator.access import Access, Request, button, page
from annotator.models import Project
from annotator.serializers import checked
from annotator.views.forms import Form
from annotator.views.job_buttons import back
from preannotate.actions import removing, rules, sources, suggesting, uploads
from preannotate.learning.examples import learning_of
from preannotate.learning.holding_back import HeldBack, held_back
from preannotate.models import SourceKind, StoredSource
from preannotate.models.learning import Mode
from preannotate.project_dictionaries import labelling_of, summary_of
from preannotate.queries.jobs import pre_annotation_state, unfinished_uploads
from preannotate.queries.sources import removed
from preannotate.serializers import DictionaryFiles, SameNameChoice, SourceChanges, SourceName
from preannotate.sources.dictionary import Labelling
from preannotate.sources.entries import Entry
from preannotate.views.answers import changed, done, with_reach

_BEING_READ = "The file is being read."


class Row(NamedTuple):
    source: StoredSource
    terms: int
    unmapped: bool  # it has types, and the table gives none of them a label
    held: HeldBack | None


@page(Access.LEAD)
def front(request: Request, project: Project) -> HttpResponse:
    return redirect("sources", project.slug)


@page(Access.LEAD)
def overview(request: Request, project: Project) -> HttpResponse:
    upload = Form(request, DictionaryFiles)
    if upload.submits(partial(uploads.receive, project, request.user)):
        return changed(request, _BEING_READ, "sources")
    unfinished = list(unfinished_uploads(project))  # first, or one that finishes meanwhile would be in neither list
    labelling, held = labelling_of(project), held_back(project, request.user)
    learning = learning_of(project)
    listed = sorted(project.sources.exclude(kind=SourceKind.RULE), key=lambda source: source.rank)
    rule_states = Counter(
        "failed" if error else "on" if enabled else "off"
        for enabled, error in project.sources.filter(kind=SourceKind.RULE).values_list("enabled", "error")
    )
    context = {
        "rows": [_row(source, labelling, held.get(source.name)) for source in listed],
        "rules": dict(rule_states),
        "removed": removed(project).exclude(kind=SourceKind.RULE),
        "paused": learning.is_paused,
        "learns": learning.mode != Mode.OFF and not project.as_published,
        "models": project.saved_models.exclude(as_source=None).only("name", "project"),
        "upload": upload,
        "uploads": unfinished,
        **pre_annotation_state(project),
    }
    return render(request, "preannotate/suggestions/sources.html", context)


def _row(source: StoredSource, labelling: Labelling, held: HeldBack | None) -> Row:
    summary = summary_of(source)
    mains = {row.partition(".")[0].casefold() for row in labelling.table.types}
    is_mapped = any(one.casefold() in mains or labelling.table.label(Entry((), types=(one,))) for one in summary.types)
    return Row(source, summary.terms, bool(summary.types) and not summary.labels and not is_mapped, held)


@page(Access.LEAD)
def source(request: Request, project: Project, source_id: int) -> HttpResponse:
    stored = get_object_or_404(project.sources.exclude(kind=SourceKind.RULE), id=source_id)
    naming = Form(request, SourceName, {"name": stored.name}, name="rename")
    replacing = Form(request, DictionaryFiles, name="replace")
    if naming.submits(partial(sources.change_source, stored)):
        return redirect("sources", project.slug)
    if replacing.submits(partial(uploads.receive, project, request.user, replaces=stored)):
        return changed(request, _BEING_READ, "sources")
    context = {"source": stored, "summary": summary_of(stored), "naming": naming, "replacing": replacing}
    context["held"] = held_back(project, request.user).get(stored.name)
    return render(request, "preannotate/suggestions/source.html", context)


@button(Access.LEAD)
def change(request: Request, project: Project, source_id: int) -> HttpResponse:
    stored = get_object_or_404(project.sources, id=source_id)
    with rules.noting_version(stored, request.user):
        sources.change_source(stored, **checked(SourceChanges, request.POST.dict()))
    state = f"on, with priority {stored.priority}" if stored.enabled else "off"
    messages.success(request, with_reach(project, f"“{stored.name}” is {state}."))
    return back(request, project, "sources")


@button(Access.LEAD)
def delete(request: Request, project: Project, source_id: int) -> HttpResponse:
    stored = get_object_or_404(project.sources, id=source_id)
    removing.delete_source(stored)
    return changed(request, f"“{stored.name}” is deleted; you can bring it back below.", _list_of(stored))


@button(Access.LEAD)
def restore(request: Request, project: Project, removed_id: int) -> HttpResponse:
    stored = removing.restore_source(get_object_or_404(removed(project), id=removed_id))
    return changed(request, f"“{stored.name}” is back.", _list_of(stored))


@button(Access.LEAD)
def erase(request: Request, project: Project, removed_id: int) -> HttpResponse:
    removing.erase_source(stored := get_object_or_404(removed(project), id=removed_id))
    return done(request, f"“{stored.name}” is erased.", _list_of(stored))


def _list_of(source: StoredSource) -> str:
    return "rules" if source.kind == SourceKind.RULE else "sources"


@button(Access.LEAD)
def resolve_upload(request: Request, project: Project, job_id: int) -> HttpResponse:
    job = get_object_or_404(unfinished_uploads(project), id=job_id)
    uploads.resolve(job, **checked(SameNameChoice, request.POST.dict()))
    return changed(request, _BEING_READ, "sources")


@button(Access.LEAD)
def discard_upload(request: Request, project: Project, job_id: int) -> HttpResponse:
    uploads.discard(get_object_or_404(unfinished_uploads(project), id=job_id))
    return redirect("sources", project.slug)


@button(Access.LEAD)
def run_again(request: Request, project: Project) -> HttpResponse:
    if count := suggesting.run_again(project):
        messages.success(request, with_reach(project, f"Pre-annotating {count:,} batch{pluralize(count, 'es')} again."))
    else:
        messages.info(request, "Every document has been sent to a browser, so all keep their suggestions.")
    return redirect("sources", project.slug)
