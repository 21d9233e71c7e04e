"""The pages that search the dictionaries, and list the added and the muted terms."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.models import Project
from annotator.serializers import checked
from annotator.text.folding import phrase_key
from annotator.views.forms import Form, page_of
from annotator.views.job_buttons import back
from preannotate.actions import terms
from preannotate.downloads import terms_file
from preannotate.learning.holding_back import HeldBack, held_back
from preannotate.models import AddedTerm, MutedTerm, SourceKind
from preannotate.presets.declared import stop_list
from preannotate.serializers import Muting, NewTerm
from preannotate.sources.entries import MAX_TERM_LENGTH
from preannotate.term_search import AllTerms
from preannotate.views.answers import with_reach


@page(Access.LEAD)
def browse(request: Request, project: Project) -> HttpResponse:
    query = request.GET.get("q", "")[:MAX_TERM_LENGTH]
    adding = Form(request, NewTerm, {"term": query})
    if adding.submits(partial(terms.add_term, project, request.user)):
        _announce(request, adding.result)
        return redirect(request.get_full_path())
    sources = sorted(project.sources.all(), key=lambda one: one.rank)
    dictionaries = [one for one in sources if one.is_dictionary or one.kind == SourceKind.VOCABULARY]
    chosen = [one for one in dictionaries if str(one.id) == request.GET.get("dictionary")]
    searched = AllTerms(project, query, chosen or None)
    found = page_of(request, searched)
    labels = project.scheme.by_reference
    muted = {(phrase_key(one.phrase), labels.get(one.label)): one for one in project.muted_terms.all()}
    rows = [(term, muted.get(((key := phrase_key(term.term)), term.label)) or muted.get((key, None))) for term in found]
    context = {
        "query": query,
        "dictionaries": dictionaries,
        "chosen": chosen,
        "page": found,
        "is_preparing": searched.is_preparing,
        "has_vocabulary": any(one.kind == SourceKind.VOCABULARY for one in chosen or dictionaries),
        "rows": rows,
        "adding": adding,
    }
    return render(request, "preannotate/suggestions/terms.html", context)


@page(Access.LEAD)
def own(request: Request, project: Project, muted: bool) -> HttpResponse:
    """The terms that leads added, or those that they muted."""
    form = Form(request, Muting if muted else NewTerm)
    if form.submits(partial(terms.mute_term if muted else terms.add_term, project, request.user)):
        _announce(request, form.result)
        return redirect(request.path)
    listed = page_of(request, (project.muted_terms if muted else project.added_terms).select_related("author"))
    source = None if muted else project.sources.filter(kind=SourceKind.ADDED).first()
    held = (source and held_back(project, request.user).get(source.name)) or HeldBack()
    labels = project.scheme.by_reference
    context = {
        "held": held,
        "muted": muted,
        "form": form,
        "page": listed,
        "rows": [(term, labels.get(term.label), held.terms[phrase_key(term.phrase)]) for term in listed],
        "stop_list": sorted(stop_list(project.preset)),
    }
    return render(request, "preannotate/suggestions/own_terms.html", context)


@page(Access.LEAD)
def download(request: Request, project: Project) -> HttpResponse:
    return terms_file(project)


@button(Access.LEAD)
def add(request: Request, project: Project) -> HttpResponse:
    _announce(request, terms.add_term(project, request.user, **checked(NewTerm, request.POST.dict(), project=project)))
    return back(request, project, "added-terms")


@button(Access.LEAD)
def mute(request: Request, project: Project) -> HttpResponse:
    _announce(request, terms.mute_term(project, request.user, **checked(Muting, request.POST.dict(), project=project)))
    return back(request, project, "muted-terms")


@button(Access.LEAD)
def withdraw(request: Request, project: Project, term_id: int, muted: bool) -> HttpResponse:
    term: AddedTerm | MutedTerm = (
        get_object_or_404(project.muted_terms, id=term_id)
        if muted
        else get_object_or_404(project.added_terms, id=term_id)
    )
    terms.withdraw(term)
    messages.success(
        request, with_reach(project, f"“{term.phrase}” is no longer {'muted' if muted else 'among the added terms'}.")
    )
    return back(request, project, "muted-terms" if muted else "added-terms")


def _announce(request: Request, term: AddedTerm | MutedTerm) -> None:
    what = "no longer" if isinstance(term, MutedTerm) else "now"
    label = f" as {request.project.scheme.by_reference[term.label].name}" if term.label else ""
    messages.success(request, with_reach(request.project, f"“{term.phrase}” is {what} suggested{label}."))
