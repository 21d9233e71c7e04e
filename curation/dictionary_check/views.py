"""The Gold tab's page for dictionary precision, and for the review of missed phrases."""

from functools import partial

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.access import Access, Request, button, page
from annotator.models import Project, StoredDocument
from annotator.queries.finding import yet_to_label
from annotator.serializers import checked
from annotator.text import Span
from annotator.text.excerpts import around, excerpt
from annotator.views.forms import Form, page_of
from curation.dictionary_check import checking, reviewing
from curation.dictionary_check.serializers import MissSearch, NewReview
from metrics.figures.catalogue import named
from metrics.figures.opening import open_study
from metrics.views.figures import filled, linked

EXAMPLE_REACH = 60


@page(Access.LEAD)
def dictionary(request: Request, project: Project) -> HttpResponse:
    form = Form(request, NewReview)
    if form.submits(partial(reviewing.review, project, request.user)):
        return redirect(request.get_full_path())
    search, state = checked(MissSearch, filled(request)), checking.state_of_check(project)
    shown = page_of(request, reviewing.misses(project, request.user, **search))
    examples = reviewing.examples_of(project, shown)
    study, summary = open_study(project), named("dictionary-precision")
    table = summary.compute(study)
    context = {
        **search,
        "errors": form.all_errors,
        "views": MissSearch().fields["show"].choices.items(),  # type: ignore[attr-defined]
        **state,
        "shown": linked(study, summary, table, [row for row in table.rows if row.total]),
        "page": shown,
        "hides_documents": not shown and bool(yet_to_label(project, request.user)),
        "rows": [(miss, project.scheme.by_reference[miss.label], _excerpts(examples[miss.id])) for miss in shown],
    }
    return render(request, "curation/dictionary.html", context)


def _excerpts(examples: list[tuple[StoredDocument, Span]]) -> list[tuple[int, str, list[Span]]]:
    return [
        (document.id, *excerpt(document.text, [span], *around(document.text, span, EXAMPLE_REACH)))
        for document, span in examples
    ]


@button(Access.LEAD)
def check_again(request: Request, project: Project) -> HttpResponse:
    checking.start_check(project)
    return redirect("gold-dictionary", project.slug)
