"""A chart as the answer to a page's <img>."""

import hashlib
from collections.abc import Callable

import msgspec
from django.core.cache.backends.locmem import LocMemCache
from django.http import Http404, HttpResponse

from annotator.charts.kinds import Chart
from annotator.charts.process import svg
from annotator.models import Project

# A page has just worked out what its charts show, so their own requests need not do it again.
_charts = LocMemCache("charts", {"TIMEOUT": 600, "OPTIONS": {"MAX_ENTRIES": 30}})


def remember(project: Project, chart: Chart) -> str:
    """The digest under which `svg_response` finds the chart."""
    digest = hashlib.sha256(msgspec.json.encode(chart)).hexdigest()[:20]
    _charts.add(f"{project.id}:{digest}", chart)
    return digest


def svg_response(project: Project, digest: str, compute: Callable[[], Chart | None]) -> HttpResponse:
    """Draws the chart with that digest or, if this process does not remember it, the one that `compute` gives."""
    key = f"{project.id}:{digest}"
    remembered = _charts.get(key) if digest.isalnum() and len(digest) == 20 else None
    chart = remembered or compute()
    if chart is None:
        raise Http404("This figure has no chart, or nothing to draw yet.")
    response = HttpResponse(chart if isinstance(chart, str) else svg(chart), "image/svg+xml; charset=utf-8")
    if remembered:
        _charts.set(key, response.text)
        response["Cache-Control"] = "private, max-age=86400"
    # The drawing is styled inline. Opened by itself, it may still load and run nothing.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return response
