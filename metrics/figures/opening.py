"""Opens a study for the pages, the API and the commands."""

from typing import TYPE_CHECKING, Any

from annotator.models import Project, User
from metrics.figures.scope import Scope

if TYPE_CHECKING:
    from metrics.figures.study import Study


def open_study(project: Project, viewer: User | None = None, **scope: Any) -> "Study":
    """The project's study in this scope. numpy is first imported here, so a server loads it only for figures."""
    from metrics.figures.study import Study

    return Study(project, Scope(**scope), viewer)
