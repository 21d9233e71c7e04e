"""Who may reach what. Every page and API route states its level here, and gets its project from here."""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_http_methods

from annotator.db.raw import select
from annotator.models import Assignment, Membership, Project, Role, User


class Access(Enum):
    PUBLIC = "public"
    SIGNED_IN = "signed in"
    MEMBER = "member"  # an annotator or lead of the project in the address, or an admin
    LEAD = "lead"  # a lead of that project, or an admin
    ADMIN = "admin"


class Request(HttpRequest):
    """A request that has passed `page`."""

    user: User
    project: Project
    leads: bool


def projects_of(user: User) -> QuerySet[Project]:
    """The projects that a person can see, each with their `role` in it."""
    membership = Membership.objects.filter(project=OuterRef("pk"), user=user, active=True)
    projects = Project.objects.filter(deleted_at=None).annotate(role=Subquery(membership.values("role")))
    return projects if user.is_superuser else projects.filter(role__isnull=False)


def leads(user: User, project: Project) -> bool:
    """Whether the person may act as a lead of a project, which must have come from `projects_of` or `authorise`."""
    return user.is_superuser or getattr(project, "role", None) == Role.LEAD


def authorise(user: User, level: Access, slug: str | None) -> Project | None:
    """Refuses a person below this level, and gives the address's project, if any.

    Outsiders cannot tell that it exists.
    """
    project = None if slug is None else _visible_project(user, slug)
    if level is Access.ADMIN and not user.is_superuser:
        raise PermissionDenied("Only an admin can do this.")
    if level is Access.LEAD and not (project and leads(user, project)):
        raise PermissionDenied("Only a lead of this project can do this.")
    return project


def _visible_project(user: User, slug: str) -> Project:
    """The one of `projects_of` with this slug."""
    named = "slug = {} AND deleted_at IS NULL"
    for member in select(Membership, named + " AND user_id = {} AND active", slug, user.id, along="project"):
        member.project.role = member.role  # type: ignore[attr-defined]
        return member.project
    if user.is_superuser and (found := select(Project, named, slug)):
        return found[0]
    raise Http404


def own_assignment(user: User, project: Project, assignment_id: int) -> Assignment:
    """The person's assignment with this id. Nobody, not even an admin, works in another person's name."""
    own = "own.id = {} AND user_id = {} AND project_id = {} AND visible"
    for assignment in select(Assignment, own, assignment_id, user.id, project.id, along="batch"):
        assignment.batch.project = project
        return assignment
    raise Http404


View = Callable[..., HttpResponseBase]


def page(level: Access, methods: tuple[str, ...] = ("GET", "HEAD", "POST")) -> Callable[[View], View]:
    """Guards a page. Where the address has a `slug`, the view gets the project in its place."""

    def guard(view: View) -> View:
        answer = require_http_methods(list(methods))(view)

        @wraps(view)
        def guarded(request: Request, slug: str | None = None, **arguments: Any) -> HttpResponseBase:
            if level is Access.PUBLIC:
                return answer(request, **arguments)
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            project = authorise(request.user, level, slug)
            if project is None:
                return answer(request, **arguments)
            request.project, request.leads = project, leads(request.user, project)
            return answer(request, project, **arguments)

        guarded.access = level  # type: ignore[attr-defined]
        return guarded

    return guard


def button(level: Access) -> Callable[[View], View]:
    """Guards a view that changes something and redirects."""
    return page(level, methods=("POST",))
