"""The page in which a lead edits one document's gold."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotator.access import Access, Request, page
from annotator.addresses import next_page
from annotator.models import Project, StoredDocument
from annotator.views.workspace import place_in, view_of, workspace_page
from curation.corrections.workspace import GoldWorkspace


@page(Access.LEAD, methods=("GET",))
@never_cache
@ensure_csrf_cookie
def edit_gold(request: Request, project: Project, document_id: int) -> HttpResponse:
    """`?at=12-20` selects what stands there, and `?next=` is where Done leads."""
    document = get_object_or_404(StoredDocument.objects.of(project), id=document_id)
    workspace, its_page = GoldWorkspace(project, request.user, document.id), [project.slug, document.id]
    if not (documents := workspace.documents([document.id])):
        messages.warning(request, "Its gold can be edited once it is labelled, by you too if it is yours to label.")
        return redirect("document", *its_page)
    start: dict[str, Any] = {
        "urls": {
            **{name: reverse(f"api-gold-{name}", args=its_page) for name in ("sync", "candidates")},
            "back": next_page(request) or reverse("document", args=its_page),
        },
        "title": f"Gold of {document.name}",
        "view": view_of(StoredDocument.objects.filter(id=document.id)),
        "at": document.id,
        "chosen": True,
        "overview": workspace.overview(),
        "worksheets": workspace.sent(documents),
    }
    if place := place_in(request.GET.get("at", "")):
        start["place"] = place
    return workspace_page(request, project, start)
