"""The lead's search among documents, and one document with everyone's work on it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.access import Access, Request, page
from annotator.models import Gold, Project, Purpose, State, StoredDocument
from annotator.queries.finding import as_seen_by, find_documents
from annotator.serializers import checked
from annotator.serializers.files import DocumentSearch
from annotator.views.forms import page_of


@page(Access.LEAD)
def documents(request: Request, project: Project) -> HttpResponse:
    search = checked(DocumentSearch, {name: value for name, value in request.GET.items() if value})
    found = page_of(request, as_seen_by(project, request.user, find_documents(project, **search)), 30)
    return render(request, "annotator/batches/find.html", {**search, "page": found})


@page(Access.LEAD)
def document(request: Request, project: Project, document_id: int) -> HttpResponse:
    visible = as_seen_by(project, request.user, StoredDocument.objects.of(project))
    shown = get_object_or_404(visible.select_related("batch"), id=document_id)
    work = shown.worksheets.filter(purpose=Purpose.LABEL).exclude(state=State.WAITING)
    context = {
        "document": shown,
        "worksheets": work.select_related("user").order_by("user__username", "round"),
        "gold": Gold.objects.with_currency().filter(document=shown).first(),
    }
    return render(request, "annotator/batches/document.html", context)
