"""The names that people go by in files that leave the team."""

from annotator.models import Project


def pseudonyms(project: Project) -> dict[int, str]:
    """Each member's by user id, numbered in the order of joining, so that exports and reports agree."""
    members = project.memberships.order_by("id").values_list("user", flat=True)
    return {user: f"annotator {number}" for number, user in enumerate(members, 1)}
