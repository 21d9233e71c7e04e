"""The ways from this app's pages to those of the apps above, whose route names it must not know.

Each of those apps enters its own in `ready`.
"""

from typing import Literal, NamedTuple

from django.urls import reverse


class Tab(NamedTuple):
    """A tab at the top of a project's pages, for its leads."""

    position: int  # the lowest is on the left
    route: str
    title: str
    also: tuple[str, ...] = ()  # other routes on which it is the current tab


PROJECT_TABS = [
    Tab(20, "batches", "Batches", also=("upload", "documents", "export")),
    Tab(70, "questions", "Questions"),
    Tab(80, "team", "Team"),
    Tab(90, "settings", "Settings"),
]

Destination = Literal[
    "project at work",  # a project's front page, once work is assigned
    "figures of a batch",
    "after adjudicating",  # where a lead goes on from the workspace
    "concept search",  # the API that the workspace asks for concept ids
    "concept candidates",  # for the spans on an assignment's worksheets
]
DESTINATIONS: dict[Destination, str] = {}  # the route of each


def url_of(destination: Destination, *arguments: object) -> str:
    return reverse(DESTINATIONS[destination], args=arguments)
