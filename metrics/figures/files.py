"""A figure as JSON, as a CSV file and as an SVG file."""

from collections.abc import Iterable
from io import BytesIO
from typing import TYPE_CHECKING, Any

import msgspec
from django.http import HttpResponse

from annotator import downloads
from annotator.charts.kinds import Chart
from annotator.charts.serving import svg_response
from annotator.formats.csv_table import write_rows
from metrics.figures.table import Cell, Figure, Row, Table
from metrics.measures.intervals import Estimate

if TYPE_CHECKING:
    from metrics.figures.study import Study

ESTIMATE_PARTS = {"value": "", "low": "_low", "high": "_high", "note": "_note"}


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


def svg_file(study: "Study", figure: Figure, digest: str = "") -> HttpResponse:
    def compute() -> Chart | None:
        study.catch_up()
        return figure.compute(study).chart

    return svg_response(study.project, digest, compute)
