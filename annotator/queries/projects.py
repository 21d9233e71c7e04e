"""Whether there are projects at all, and a project's own details."""

from typing import Any

from annotator.models import Project, User


def installation_is_empty() -> bool:
    """Whether the installation has no people and no projects, so that a backup may be restored into it."""
    return not User.objects.exists() and not Project.objects.exists()


def details_of(project: Project) -> dict[str, Any]:
    """A project's details as their form shows them, for `actions.versions`."""
    lookups = "\n".join(f"{link['name']} {link['url']}" for link in project.lookups)
    return {"name": project.name, "language": project.language, "lookups": lookups}
