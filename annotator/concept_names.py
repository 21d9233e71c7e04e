"""What concept ids are called. The app that has the vocabularies enters itself here, in its `ready`."""

from collections.abc import Callable, Collection, Mapping

from annotator.models import Project

LOOK_UPS: list[Callable[[Project, Collection[str]], Mapping[str, str]]] = []


def names_of(project: Project, ids: Collection[str]) -> dict[str, str]:
    """The name of each of these single ids that the project's vocabularies or dictionaries know."""
    return {concept: name for look_up in LOOK_UPS if ids for concept, name in look_up(project, ids).items()}
