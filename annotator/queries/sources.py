"""Whether anything would suggest spans for a project's new documents. The sources belong to the apps above."""

from collections.abc import Callable

from annotator.models import Project

SOURCE_CHECKS: list[Callable[[Project], bool]] = []  # an app that makes suggestions adds its own at start-up


def has_sources(project: Project) -> bool:
    return any(check(project) for check in SOURCE_CHECKS)
