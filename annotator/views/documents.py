from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.access import Access, Request, page
from annotator.actions.finding import find_documents, yet_to_label
from annotator.inputs import checked
from annotator.inputs.files import DocumentSearch
from annotator.models import Gold, Project, Purpose, State, StoredDocument
from annotator.views.forms import page_of


@page(Access.LEAD)
def documents(request: Request, project: Project) -> HttpResponse:
    search = checked(DocumentSearch, {name: value for name, value in request.GET.items() if value})
    found = page_of(request, find_documents(project, **search), 30)
    context = {**search, "page": found, "to_label": set(yet_to_label(project, request.user))}
    return render(request, "batches/find.html", context)


@page(Access.LEAD)
def document(request: Request, project: Project, document_id: int) -> HttpResponse:
    shown = get_object_or_404(StoredDocument.objects.of(project).select_related("batch"), id=document_id)
    work = shown.worksheets.filter(purpose=Purpose.LABEL).exclude(state=State.WAITING)
    context = {
        "document": shown,
        "to_label": set(yet_to_label(project, request.user)),
        "worksheets": work.select_related("user").order_by("user__username", "round"),
        "gold": Gold.objects.filter(document=shown).first(),
    }
    return render(request, "batches/document.html", context)
