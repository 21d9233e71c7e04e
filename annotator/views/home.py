"""The home page with a person's projects and work, and the ways into a project."""

from collections import defaultdict

from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator import navigation
from annotator.access import Access, Request, leads, page, projects_of
from annotator.actions import projects
from annotator.models import Assignment, Batch, Project
from annotator.queries import progress
from annotator.queries.questions import unread_answers
from annotator.queries.workspace import new_answers, owner_of
from annotator.serializers.projects import NewProject
from annotator.views.forms import Form


@page(Access.SIGNED_IN)
def home(request: Request) -> HttpResponse:
    visible = list(projects_of(request.user).defer("scheme").order_by("name"))
    mine = Assignment.objects.filter(user=request.user, batch__visible=True, batch__project__in=visible)
    shares = defaultdict(list)
    for share in progress.of_assignments(mine):
        if share.total:
            shares[share.assignment.batch.project_id].append(share)
    batches = Batch.objects.filter(project__in=visible, visible=True)
    sizes = dict(batches.values_list("project").annotate(Sum("size")))
    panels = navigation.drawn(navigation.HOME_PANELS, request, visible)
    answered = set(unread_answers(request.user).values_list("worksheet__batch__project", flat=True))
    cards = [
        {
            "project": project,
            "leads": leads(request.user, project),
            "documents": sizes.get(project.id, 0),
            "to_do": [share for share in shares[project.id] if share.left],
            "done": [share for share in shares[project.id] if not share.left],
            "answers": new_answers(project, request.user) if project.id in answered else [],
            "panels": [drawn[project.id] for drawn in panels if project.id in drawn],
        }
        for project in visible
    ]
    cards.sort(key=lambda card: not card["answers"])
    return render(request, "annotator/home.html", {"cards": cards, "owner": owner_of(request.user)})


@page(Access.ADMIN)
def new_project(request: Request) -> HttpResponse:
    form = Form(request, NewProject, {"preset": next(iter(projects.PRESETS), "")})
    if form.submits(lambda **given: projects.create_project(request.user, **given)):
        return redirect("project", form.result.slug)
    return render(request, "annotator/projects/new.html", {"form": form})


@page(Access.MEMBER)
def project_front(request: Request, project: Project) -> HttpResponse:
    """Sends a lead to the page that suits how far the project has come."""
    if not request.leads:
        return redirect("home")
    if not Batch.objects.of(project).exists() and not project.uploads.exists():
        return redirect("upload" if project.scheme.labels else "labels", project.slug)
    if Assignment.objects.of(project).exists():
        return redirect(navigation.url_of("project at work", project.slug))
    latest = project.uploads.exclude(outcome=None).filter(undone_at=None).order_by("id").only("options").last()
    if latest and latest.options.get("spans_as") == "corpus":
        return redirect(navigation.url_of("correcting a corpus", project.slug))
    return redirect("batches", project.slug)
