"""The labelling page. It carries its first documents, so that it needs no further request to show them."""

from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import Avg, Exists, OuterRef
from django.db.models.functions import Length
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.utils.translation.trans_real import DjangoTranslation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.i18n import JavaScriptCatalog
from msgspec import to_builtins

from annotator import navigation
from annotator.access import Access, Request, own_assignment, page
from annotator.actions import workspace
from annotator.models import UNFINISHED, Assignment, Project, Purpose, Worksheet
from annotator.queries.workspace import overview_of, owner_of
from annotator.views import workspace_assets

LIST_LENGTH = 400  # texts of up to this many characters on average are shown as a list
# Holding a document freezes its suggestions, which the learner might yet improve: so no more than is needed.
PREFETCHED = {"list": {"ahead": 6, "behind": 3}, "reading": {"ahead": 3, "behind": 1}}


@page(Access.MEMBER, methods=("GET",))
@never_cache
@ensure_csrf_cookie
def work(request: Request, project: Project, assignment_id: int) -> HttpResponse:
    assignment = own_assignment(request.user, project, assignment_id)
    overview = overview_of(project, request.user, assignment)
    ids = [pk for pk, _ in overview.outline]
    chosen = next((pk for pk in ids if str(pk) == request.GET.get("at")), None)
    at = chosen or next((pk for pk, state in overview.outline if state in UNFINISHED), None)
    view = _view_of(assignment)
    index = ids.index(at) if at else len(ids)
    near = ids[max(0, index - PREFETCHED[view]["behind"]) : index + PREFETCHED[view]["ahead"] + 1]
    first = workspace.exchange(project, request.user, assignment, workspace.Exchange(want=near))
    start = {
        "owner": owner_of(request.user),
        "urls": _urls(project, assignment) | _way_onward(request, assignment),
        "project": project.name,
        "batch": assignment.batch.number,
        "round": assignment.round,
        "note": assignment.note,
        "language": project.language,
        "lookups": project.lookups,
        "view": view,
        **PREFETCHED[view],
        "at": at,
        "chosen": bool(chosen),
        "overview": overview,
        "worksheets": first.worksheets,
    }
    context = {
        "assignment": assignment,
        "start": to_builtins(start),
        "catalog": _catalog(translation.get_language()),
        "assets": workspace_assets.addresses(project),
    }
    return render(request, "annotator/workspace/workspace.html", context)


def _view_of(assignment: Assignment) -> str:
    lengths = assignment.worksheets.order_by("position").annotate(length=Length("document__text"))[:50]
    return "list" if (lengths.aggregate(mean=Avg("length"))["mean"] or 0) <= LIST_LENGTH else "reading"


def _urls(project: Project, assignment: Assignment) -> dict[str, str]:
    return {
        "home": reverse("home"),
        "signIn": reverse("sign-in"),
        "language": reverse("set_language"),
        **{name: reverse(f"api-{name}", args=[project.slug, assignment.id]) for name in ("sync", "satisfaction")},
        **{name: reverse(f"api-my-{name}", args=[project.slug]) for name in ("guidelines", "work", "precedents")},
        "questions": reverse("api-questions", args=[project.slug]),
        "conceptSearch": navigation.url_of("concept search", project.slug),
        "candidates": navigation.url_of("concept candidates", project.slug, assignment.id),
    }


def _way_onward(request: Request, assignment: Assignment) -> dict[str, str]:
    """Where the end of the batch leads: to the person's next one, or for a lead who adjudicates, to the gold."""
    to_do = Worksheet.objects.filter(assignment=OuterRef("pk"), state__in=UNFINISHED)
    own = Assignment.objects.of(request.project).filter(user=request.user, batch__number__gt=assignment.batch.number)
    if following := own.filter(Exists(to_do), purpose=assignment.purpose).order_by("batch__number", "round").first():
        return {"next": reverse("workspace", args=[request.project.slug, following.id])}
    if request.leads and assignment.purpose in (Purpose.ADJUDICATION, Purpose.CONSENSUS):
        return {"gold": navigation.url_of("after adjudicating", request.project.slug)}
    return {}


@cache
def _catalog(language: str) -> dict[str, Any]:
    view = JavaScriptCatalog()
    folders = view.get_paths(settings.OWN_APPS)
    view.translation = DjangoTranslation(language, domain="djangojs", localedirs=folders)
    return view.get_catalog()
