"""The study report: every figure of the catalogue, as one HTML file that needs nothing else, or as JSON."""

from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from msgspec import to_builtins

from annotator import downloads
from metrics.charts.process import svg
from metrics.figures import files
from metrics.figures.catalogue import FAMILIES
from metrics.figures.showing import show
from metrics.figures.table import Figure, Table

if TYPE_CHECKING:
    from metrics.figures.study import Study

MOST_ROWS, MOST_RANKED_ROWS = 200, 20
STYLES = ("css/base.css", "css/pages.css", "css/figures.css", "css/report.css")


def as_html(study: "Study") -> str:
    chapters, drawings = [], []
    with ThreadPoolExecutor(1) as waiter:  # a chart is drawn while the next figures are worked out
        for title, figures in _chapters(study):
            chapter = []
            for figure, table in figures:
                chapter.append(show(figure, table, table.rows[: MOST_RANKED_ROWS if table.ranked else MOST_ROWS]))
                if table.chart:
                    drawings.append((chapter[-1], waiter.submit(svg, table.chart)))
            chapters.append((title, chapter))
    for shown, drawing in drawings:
        shown.chart_url = "data:image/svg+xml;base64," + b64encode(drawing.result().encode()).decode()
    styles = "".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLES)
    return render_to_string("figures/report.html", _front(study) | {"chapters": chapters, "styles": styles})


def as_file(study: "Study") -> HttpResponse:
    return downloads.attachment(f"{study.project.slug}-report.html", "text/html; charset=utf-8", as_html(study))


def as_json(study: "Study") -> dict[str, Any]:
    figures = {
        figure.name: files.description(figure, table) | {"chapter": title, "rows": files.records(table, table.rows)}
        for title, chapter in _chapters(study)
        for figure, table in chapter
    }
    return _front(study) | {"figures": figures}


def _front(study: "Study") -> dict[str, Any]:
    from metrics.figures.methods import paragraph

    return {
        "project": study.project.slug,
        "title": study.project.name,
        "made_at": timezone.now(),
        "scope": to_builtins(study.scope),
        "methods": paragraph(study),
    }


def _chapters(study: "Study") -> Iterator[tuple[str, Iterator[tuple[Figure, Table]]]]:
    """A figure that stands on several pages comes once, in the family that it is about."""
    families = {
        title: dict.fromkeys(figure for section in family for figure in section.figures)
        for title, family in FAMILIES.items()
    }
    overview, *others = families
    home = {figure: title for title in (overview, *reversed(others)) for figure in families[title]}
    for title, figures in families.items():
        own = [figure for figure in figures if home[figure] == title]
        yield title, ((figure, figure.compute(study)) for figure in own)
