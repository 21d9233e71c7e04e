"""A figure as JSON, as a CSV file and as an SVG file."""

import hashlib
from collections.abc import Iterable
from io import BytesIO
from typing import TYPE_CHECKING, Any

import msgspec
from django.core.cache.backends.locmem import LocMemCache
from django.http import Http404, HttpResponse

from annotator import downloads
from annotator.formats.csv_table import write_rows
from metrics.charts.kinds import Chart
from metrics.charts.process import svg
from metrics.figures.table import Cell, Figure, Row, Table
from metrics.measures.intervals import Estimate

if TYPE_CHECKING:
    from metrics.figures.study import Study

ESTIMATE_PARTS = {"value": "", "low": "_low", "high": "_high", "note": "_note"}

# A page has just worked out what its charts show, so their own requests need not do it again.
_charts = LocMemCache("charts", {"TIMEOUT": 600, "OPTIONS": {"MAX_ENTRIES": 30}})


def description(figure: Figure, table: Table) -> dict[str, Any]:
    """All of a figure's JSON but its rows."""
    return {
        "name": figure.name,
        "title": figure.title,
        "method": figure.method,
        "finding": table.finding,
        "undefined": "" if table.rows else table.empty,
        "columns": [msgspec.structs.asdict(column) for column in table.columns],
    }


def records(table: Table, rows: Iterable[Row]) -> list[dict[str, Any]]:
    """These rows as JSON, with their cells by column key."""
    keys = [column.key for column in table.columns]
    return [
        msgspec.to_builtins({"values": dict(zip(keys, row.cells, strict=True)), "url": row.url, "action": row.action})
        for row in rows
    ]


def csv_file(study: "Study", figure: Figure) -> HttpResponse:
    table = figure.compute(study)
    rows = [row.cells for row in table.rows]
    estimated = [any(isinstance(row[place], Estimate) for row in rows) for place in range(len(table.columns))]
    header = [
        column.key + suffix
        for column, has_parts in zip(table.columns, estimated, strict=True)
        for suffix in (ESTIMATE_PARTS.values() if has_parts else [""])
    ]
    lines = ([part for each in zip(row, estimated, strict=True) for part in _parts(*each)] for row in rows)
    write_rows([header, *lines], out := BytesIO())
    return downloads.attachment(
        study.project, f"{study.project.slug}-{figure.name}.csv", "text/csv; charset=utf-8", out.getvalue()
    )


def _parts(cell: Cell, has_parts: bool) -> list[Cell]:
    if isinstance(cell, Estimate):
        return [getattr(cell, name) for name in ESTIMATE_PARTS]
    return [cell, None, None, None] if has_parts else [cell]


def remember(study: "Study", chart: Chart) -> str:
    """Keeps a chart for the browser's request of its image, and returns the name under which `svg_file` finds it."""
    digest = hashlib.sha256(msgspec.json.encode(chart)).hexdigest()[:20]
    _charts.add(f"{study.project.id}:{digest}", chart)
    return digest


def svg_file(study: "Study", figure: Figure, digest: str = "") -> HttpResponse:
    key = f"{study.project.id}:{digest}"
    chart = remembered = _charts.get(key) if digest.isalnum() and len(digest) == 20 else None
    if chart is None:
        study.catch_up()
        chart = figure.compute(study).chart
    if chart is None:
        raise Http404("This figure has no chart, or nothing to draw yet.")
    response = HttpResponse(chart if isinstance(chart, str) else svg(chart), "image/svg+xml; charset=utf-8")
    if remembered:
        _charts.set(key, response.text)
        response["Cache-Control"] = "private, max-age=86400"
    # The drawing is styled inline. Opened by itself, it may still load and run nothing.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return response
