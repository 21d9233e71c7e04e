from collections import Counter
from functools import partial
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from annotator.access import Access, Request, button, page
from annotator.inputs import checked
from annotator.models import Project
from annotator.views.forms import Form
from annotator.views.job_buttons import back
from preannotate.actions import sources, suggesting, uploads
from preannotate.inputs import DictionaryFiles, SourceChanges, SourceName
from preannotate.models import Kind, StoredSource
from preannotate.project_dictionaries import labelling_of, summary_of
from preannotate.sources.dictionary import Labelling
from preannotate.sources.entries import Entry
from preannotate.views.answers import done


class Row(NamedTuple):
    source: StoredSource
    terms: int
    unmapped: bool  # it has types, and the table gives none of them a label


@page(Access.LEAD)
def front(request: Request, project: Project) -> HttpResponse:
    return redirect("sources", project.slug)


@page(Access.LEAD)
def overview(request: Request, project: Project) -> HttpResponse:
    upload = Form(request, DictionaryFiles)
    if upload.submits(partial(uploads.receive, project)):
        return redirect("sources", project.slug)
    unfinished = list(uploads.unfinished(project))  # first, or one that finishes meanwhile would be in neither list
    labelling = labelling_of(project)
    listed = sorted(project.sources.exclude(kind=Kind.RULE), key=lambda source: source.rank)
    rules = Counter(
        "failed" if error else "on" if enabled else "off"
        for enabled, error in project.sources.filter(kind=Kind.RULE).values_list("enabled", "error")
    )
    context = {
        "rows": [_row(source, labelling) for source in listed],
        "rules": dict(rules),
        "upload": upload,
        "uploads": unfinished,
        **suggesting.state_of(project),
    }
    return render(request, "suggestions/sources.html", context)


def _row(source: StoredSource, labelling: Labelling) -> Row:
    summary = summary_of(source)
    mains = {row.partition(".")[0].casefold() for row in labelling.table.types}
    is_mapped = any(
        one.casefold() in mains or labelling.table.label(Entry((), categories=(one,))) for one in summary.categories
    )
    return Row(source, summary.terms, bool(summary.categories) and not summary.labels and not is_mapped)


@page(Access.LEAD)
def source(request: Request, project: Project, source_id: int) -> HttpResponse:
    stored = get_object_or_404(project.sources.exclude(kind=Kind.RULE), id=source_id)
    naming = Form(request, SourceName, {"name": stored.name}, name="rename")
    replacing = Form(request, DictionaryFiles, name="replace")
    if naming.submits(partial(sources.change_source, stored)) or replacing.submits(
        partial(uploads.receive, project, replaces=stored)
    ):
        return redirect("sources", project.slug)
    context = {"source": stored, "summary": summary_of(stored), "naming": naming, "replacing": replacing}
    return render(request, "suggestions/source.html", context)


@button(Access.LEAD)
def change(request: Request, project: Project, source_id: int) -> HttpResponse:
    stored = get_object_or_404(project.sources, id=source_id)
    sources.change_source(stored, **checked(SourceChanges, request.POST.dict()))
    messages.success(
        request, f"“{stored.name}” is {f'on, with priority {stored.priority}' if stored.enabled else 'off'}."
    )
    return back(request, project, "sources")


@button(Access.LEAD)
def delete(request: Request, project: Project, source_id: int) -> HttpResponse:
    stored = get_object_or_404(project.sources, id=source_id)
    sources.delete_source(stored)
    return done(request, f"“{stored.name}” is deleted.", "rules" if stored.kind == Kind.RULE else "sources")


@button(Access.LEAD)
def discard_upload(request: Request, project: Project, job_id: int) -> HttpResponse:
    uploads.discard(get_object_or_404(uploads.unfinished(project), id=job_id))
    return redirect("sources", project.slug)


@button(Access.LEAD)
def run_again(request: Request, project: Project) -> HttpResponse:
    if count := suggesting.run_again(project):
        messages.success(request, f"Pre-annotating {count:,} batch{pluralize(count, 'es')} again.")
    else:
        messages.info(request, "There is no document left that nobody has seen.")
    return redirect("sources", project.slug)
