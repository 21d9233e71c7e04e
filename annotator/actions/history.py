"""The record of what admins and leads did. Pages and API routes are recorded by `views.recording`."""

from django.db.models import QuerySet

from annotator.models import HistoryEntry, Project, User


def record(user: User | None, project: Project | None, action: str, details: str = "") -> None:
    name = project.name if project else ""
    HistoryEntry.objects.create(user=user, project=project, project_name=name, action=action, details=details)


def entries(project: Project | None) -> QuerySet[HistoryEntry]:
    """Of one project, or of the whole installation. The latest come first."""
    return (project.history if project else HistoryEntry.objects).select_related("user").order_by("-id")
