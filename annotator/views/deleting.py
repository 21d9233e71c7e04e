"""Deleting projects and batches, and restoring them."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.actions import deleting
from annotator.errors import InputError
from annotator.models import Batch, Project, Worksheet
from annotator.queries.deleted import deleted_batches, deleted_projects, last_moment, restorable_until, undone_imports
from annotator.serializers import checked
from annotator.serializers.oversight import BatchesToDelete


@page(Access.LEAD)
def deletion(request: Request, project: Project) -> HttpResponse:
    """The page from which things are deleted, which lists what can still be restored."""
    context = {
        "days": settings.UNDO_DAYS,
        "has_batches": Batch.objects.of(project).exists(),
        "deleted": [(batch, last_moment(batch)) for batch in deleted_batches(project)],
        "undone": [(upload, restorable_until(upload)) for upload in undone_imports(project)],
    }
    return render(request, "annotator/deleting/deletion.html", context)


@page(Access.LEAD)
def delete_batches(request: Request, project: Project) -> HttpResponse:
    """A GET asks, saying what would go; a POST does it."""
    try:
        batches = checked(BatchesToDelete, (request.POST or request.GET).dict(), project=project)["batches"]
    except InputError as error:
        messages.error(request, error.cause)
        return redirect("deletion", project.slug)
    title = str(batches[0]).lower() if len(batches) == 1 else f"{len(batches):,} batches"
    if request.method != "POST":
        return _ask(request, project, title, batches)
    deleting.delete_batches(project, batches=batches)
    messages.success(request, f"Deleted {title}. You can undo that here for {settings.UNDO_DAYS} days.")
    return redirect("deletion", project.slug)


@page(Access.LEAD)
def delete_project(request: Request, project: Project) -> HttpResponse:
    if request.method != "POST":
        return _ask(request, project, f"the project “{project}”", list(Batch.objects.of(project)))
    deleting.delete_project(project)
    messages.success(request, f"Deleted {project}. You can undo that here for {settings.UNDO_DAYS} days.")
    return redirect("deleted-projects")


def _ask(request: Request, project: Project, what: str, batches: list[Batch]) -> HttpResponse:
    context = {
        "what": what,
        "days": settings.UNDO_DAYS,
        "documents": sum(batch.size for batch in batches),
        "finished": Worksheet.objects.final().filter(batch__in=batches).count(),
    }
    return render(request, "annotator/deleting/confirm_deletion.html", context)


@button(Access.LEAD)
def restore_batch(request: Request, project: Project, number: int) -> HttpResponse:
    notices = deleting.restore_batch(get_object_or_404(deleted_batches(project), number=number))
    messages.success(request, f"Batch {number} is back, with all its work.")
    for line in notices.lines():
        messages.warning(request, line)
    return redirect("deletion", project.slug)


@page(Access.SIGNED_IN)
def restorable_projects(request: Request) -> HttpResponse:
    deleted = [(project, last_moment(project)) for project in deleted_projects(request.user)]
    return render(request, "annotator/deleting/deleted_projects.html", {"deleted": deleted, "days": settings.UNDO_DAYS})


@button(Access.SIGNED_IN)
def restore_project(request: Request, name: str) -> HttpResponse:
    project = get_object_or_404(deleted_projects(request.user), slug=name)
    deleting.restore_project(project)
    messages.success(request, f"{project} is back, with all its work.")
    return redirect("project", project.slug)
