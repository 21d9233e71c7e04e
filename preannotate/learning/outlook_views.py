"""The part "When to stop" of the Learner page."""

from typing import Any

from django.http import HttpResponse
from django.urls import reverse

from annotator.access import Access, Request, page
from annotator.charts.kinds import Lines
from annotator.charts.serving import remember, svg_response
from annotator.models import Project
from preannotate.learning.learned import Learned
from preannotate.learning.outlook import Outlook, outlooks


def outlook_part(request: Request, project: Project, learned: Learned) -> dict[str, Any]:
    """What `outlook.html` and `next_step.html` need."""
    rows = outlooks(project, learned)
    part = {"rows": rows, **advice(rows)}
    if not (drawn := _drawn(request, [one for one in rows if len(one.forecast.curve) > 1])):
        return part
    query = {"label": drawn.label.id, "drawing": remember(project, drawn.chart())}
    return part | {"drawn": drawn, "chart_url": reverse("outlook-svg", args=[project.slug], query=query)}


def advice(rows: list[Outlook]) -> dict[str, Any]:
    """The labels that are still `improving`, and whether all that are in use have little to gain."""
    return {
        "improving": [one.label.name for one in rows if one.verdict == "still improving"],
        "is_level": {one.verdict for one in rows if one.forecast.spans} == {"little to gain"},
    }


@page(Access.LEAD)
def outlook_svg(request: Request, project: Project) -> HttpResponse:
    def chart() -> Lines | None:
        drawn = _drawn(request, outlooks(project))
        return drawn.chart() if drawn else None

    return svg_response(project, request.GET.get("drawing", ""), chart)


def _drawn(request: Request, rows: list[Outlook]) -> Outlook | None:
    """The label in the address, or else the first."""
    return min(rows, key=lambda one: one.label.id != request.GET.get("label"), default=None)
