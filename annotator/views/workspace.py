"""The labelling page. It carries its first documents, so that it needs no further request to show them."""

import re
from typing import Any

from django.db.models import Avg, QuerySet
from django.db.models.functions import Length
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from msgspec import to_builtins

from annotator import navigation, signals
from annotator.access import Access, Request, own_assignment, page
from annotator.actions import workspace
from annotator.catalog import catalog_of
from annotator.models import UNFINISHED, Assignment, Condition, Project, Purpose
from annotator.queries.workspace import Overview, overview_of, owner_of
from annotator.text.prefetching import PREFETCHED
from annotator.views import workspace_assets

LIST_LENGTH = 400  # texts of up to this many characters on average are shown as a list


@page(Access.MEMBER, methods=("GET",))
@never_cache
@ensure_csrf_cookie
def work(request: Request, project: Project, assignment_id: int) -> HttpResponse:
    assignment = own_assignment(request.user, project, assignment_id)
    overview = overview_of(project, request.user, assignment)
    view = view_of(assignment.worksheets.order_by("position"), "document__text")
    place, near = starting_place(request, overview, view)
    wanted = workspace.Exchange(want=near, owner=owner_of(request.user))
    first = workspace.exchange(project, request.user, assignment, wanted)
    signals.workspace_opened.send(Project, project=project)
    start = {
        "urls": _urls(project, assignment) | _way_onward(request, assignment),
        "batch": assignment.batch.number,
        "round": assignment.round,
        "note": assignment.note,
        "fromScratch": assignment.condition == Condition.SCRATCH,
        **place,
        "worksheets": first.worksheets,
    }
    return workspace_page(request, project, start)


def starting_place(request: Request, overview: Overview, view: str) -> tuple[dict[str, Any], list[int]]:
    """The part of `start` that says where the page opens, and the ids of the worksheets that it needs there."""
    ids = [pk for pk, _ in overview.outline]
    chosen = next((pk for pk in ids if str(pk) == request.GET.get("at")), None)
    at = chosen or next((pk for pk, state in overview.outline if state in UNFINISHED), None)
    index = ids.index(at) if at else len(ids)
    near = ids[max(0, index - PREFETCHED[view]["behind"]) : index + PREFETCHED[view]["ahead"] + 1]
    return {"view": view, "at": at, "chosen": bool(chosen), "overview": overview}, near


def place_in(parameter: str) -> list[int] | None:
    """The offsets in an address's `12-20`."""
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", parameter)
    return sorted(map(int, found.groups())) if found else None


def workspace_page(request: Request, project: Project, start: dict[str, Any]) -> HttpResponse:
    """`start` is as in static/workspace/types.js, without what is the same all over a project."""
    common = {
        "owner": owner_of(request.user),
        "project": project.name,
        "round": 1,
        "note": "",
        "chosen": False,
        "place": place_in(request.GET.get("place", "")),
        "language": project.language,
        "lookups": project.lookups,
        **PREFETCHED[start["view"]],
    }
    urls = {
        "home": reverse("home"),
        "signIn": reverse("sign-in"),
        "language": reverse("set_language"),
        **{name: reverse(f"api-my-{name}", args=[project.slug]) for name in ("guidelines", "work")},
        "conceptSearch": navigation.url_of("concept search", project.slug),
    }
    context = {
        "start": to_builtins(common | start | {"urls": urls | start["urls"]}),
        "catalog": catalog_of(translation.get_language()),
        "assets": workspace_assets.addresses(project),
    }
    return render(request, "annotator/workspace/workspace.html", context)


def view_of(rows: QuerySet[Any], text: str = "text") -> str:
    """Whether the texts of these rows are short enough to be shown as a list."""
    lengths = rows.annotate(length=Length(text))[:50]
    return "list" if (lengths.aggregate(mean=Avg("length"))["mean"] or 0) <= LIST_LENGTH else "reading"


def _urls(project: Project, assignment: Assignment) -> dict[str, str]:
    return {
        **{name: reverse(f"api-{name}", args=[project.slug, assignment.id]) for name in ("sync", "satisfaction")},
        "precedents": reverse("api-my-precedents", args=[project.slug]),
        "questions": reverse("api-questions", args=[project.slug]),
        "candidates": navigation.url_of("concept candidates", project.slug, assignment.id),
        "offers": "" if project.as_published else navigation.url_of("offers", project.slug, assignment.id),
    }


def _way_onward(request: Request, assignment: Assignment) -> dict[str, str]:
    """If there is no next batch, the end of this one leads a lead who adjudicates to the gold."""
    if request.leads and assignment.purpose in (Purpose.ADJUDICATION, Purpose.CONSENSUS):
        return {"gold": navigation.url_of("after adjudicating", request.project.slug)}
    return {}
