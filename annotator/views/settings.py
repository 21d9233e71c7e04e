"""The pages for a project's details and guidelines."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.access import Access, Request, page
from annotator.actions import projects
from annotator.actions.guidelines import VersionedGuidelines, write_guidelines
from annotator.models import Project
from annotator.queries.guidelines import current_guidelines
from annotator.serializers.projects import NewGuidelines, ProjectDetails
from annotator.views.forms import Form


@page(Access.LEAD)
def details(request: Request, project: Project) -> HttpResponse:
    form = Form(request, ProjectDetails, versioned=projects.versioned_details(project))
    if form.submits(partial(projects.update_project, project)):
        messages.success(request, "Saved.")
        return redirect("details", project.slug)
    return render(request, "annotator/projects/details.html", {"form": form})


@page(Access.LEAD)
def guidelines(request: Request, project: Project) -> HttpResponse:
    current = current_guidelines(project)
    form = Form(request, NewGuidelines, versioned=VersionedGuidelines(project))
    if form.submits(partial(write_guidelines, project, request.user)):
        messages.success(request, "Saved. Annotators will see what has changed.")
        return redirect("edit-guidelines", project.slug)
    return render(request, "annotator/projects/guidelines.html", {"form": form, "current": current})


@page(Access.LEAD)
def settings_front(request: Request, project: Project) -> HttpResponse:
    return redirect("labels", project.slug)
