"""The page on which a lead works through the doubts, one case at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from rest_framework.serializers import Serializer

from annotator.access import Access, Request, page
from annotator.models import Project
from annotator.serializers import checked
from annotator.text import Span
from annotator.text.excerpts import around, excerpt
from annotator.views.forms import Form, page_of
from curation.corrections.reading import gold_now
from curation.doubts import deciding, queue, searching
from curation.doubts.serializers import DoubtFilter, NewDecision, NewDoubtSearch, people_with_work
from curation.models import StoredDoubt
from curation.models.doubts import DoubtQuerySet
from metrics.views.figures import filled

PLACES_AT_ONCE = 9  # each has a digit, and nobody accepts what they have not seen
CASES_AHEAD, REACH = 8, 130
FORMS: dict[str, tuple[type[Serializer], Callable[..., object]]] = {
    "decide": (NewDecision, deciding.decide),
    "search": (NewDoubtSearch, searching.start_search),
}


@page(Access.LEAD)
def doubts(request: Request, project: Project) -> HttpResponse:
    for name, (input_class, action) in FORMS.items():
        if (form := Form(request, input_class, name=name)).sent:
            if not form.submits(partial(action, project, request.user)):
                messages.error(request, " ".join(form.all_errors))
            return redirect(request.get_full_path())
    asked = checked(DoubtFilter, filled(request), project=project)
    scope = searching.Scope.for_lead(project, request.user, asked["of"])
    search, job = searching.follow(scope)
    found = queue.doubts_of(project, search)
    context = {**asked, "search": search, "job": job, "withheld": len(scope.withheld)}
    context["people"] = people_with_work(project)
    context["states"] = [(state, text, found.in_state(state).count()) for state, text in queue.STATES.items()]
    if decided := queue.last_decided(found, request.user):
        context |= {"decided": decided, "decided_fix": queue.fixes_of(project, decided[:1])[decided[0].id]}
    return render(request, "curation/doubts.html", context | _cases(request, project, found.in_state(asked["show"])))


def _cases(request: Request, project: Project, listed: DoubtQuerySet) -> dict[str, Any]:
    """The case that the address asks for, as a page of one, and those that come next."""
    cases = queue.cases(listed)
    current = page_of(request, cases, 1)
    shown = list(cases[current.number - 1 : current.number + CASES_AHEAD])
    if not shown:
        return {}
    places = list(queue.in_order(listed.filter(case=shown[0]["case"]))[:PLACES_AT_ONCE])
    ahead = list(queue.first_of_each(listed.filter(case__in=[case["case"] for case in shown[1:]])))
    fixes = queue.fixes_of(project, [*places, *ahead])
    gold = gold_now(project, {doubt.document_id for doubt in places})
    spans = {pk: annotations.spans for pk, annotations in gold.items()}
    return {
        "page": current,
        "fix": fixes[places[0].id] if places else "",
        "places": [(doubt, _excerpt(doubt, spans.get(doubt.document_id, ()))) for doubt in places],
        "more_places": shown[0]["places"] - len(places),
        "ahead": [
            (number, fixes[doubt.id], case["places"])
            for number, (doubt, case) in enumerate(zip(ahead, shown[1:], strict=False), current.number + 1)
        ],
    }


def _excerpt(doubt: StoredDoubt, spans: Sequence[Span]) -> list[tuple[str, list[Span]]]:
    """The words before the place, its own and those after it, each with their spans."""
    text = doubt.document.text
    start, end = around(text, place := Span(doubt.start, doubt.end, ""), REACH)
    cut, (place, *inside) = excerpt(text, [place, *spans], start, end)
    return [
        (cut[since:to], [span.shifted(-since) for span in inside if since <= span.start and span.end <= to])
        for since, to in pairwise((0, place.start, place.end, len(cut)))
    ]
