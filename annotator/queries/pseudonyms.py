"""The names that people go by in files that leave the team."""

from annotator.models import Project


def pseudonyms(project: Project) -> dict[int, str]:
    """By user id, in the order of joining, so that an export and a report call each person the same."""
    members = project.memberships.order_by("id").values_list("user", flat=True)
    return {user: f"annotator {number}" for number, user in enumerate(members, 1)}
