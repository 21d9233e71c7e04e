"""Opens a study for the pages, the API and the commands."""

from typing import TYPE_CHECKING, Any

from annotator.models import Project, User
from metrics.figures.scope import Scope

if TYPE_CHECKING:
    from metrics.figures.study import Study


def open_study(project: Project, viewer: User | None = None, **scope: Any) -> "Study":
    """This is where numpy is first imported: a server that nobody asks for figures never loads it."""
    from metrics.figures.study import Study

    return Study(project, Scope(**scope), viewer)
