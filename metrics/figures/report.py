"""The study report: every result, as one HTML file that needs nothing else, or every figure as JSON.

It is made to be attached to a paper, so people go by the pseudonyms of the exports unless real names are asked for.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from msgspec import to_builtins
from rest_framework import serializers

from annotator import downloads
from annotator.charts.process import svg
from metrics.figures import files
from metrics.figures.catalogue import FAMILIES
from metrics.figures.showing import show
from metrics.figures.table import Figure, Table

if TYPE_CHECKING:
    from metrics.figures.study import Study

STYLES = ("css/base.css", "css/pages.css", "css/figures.css", "css/report.css")


class ReportInput(serializers.Serializer):
    real_names = serializers.BooleanField(default=False, help_text="In the place of the pseudonyms that exports use.")


def as_html(study: "Study", *, real_names: bool = False) -> str:
    front, chapters, nothing = _front(study, real_names), defaultdict(list), []
    with ThreadPoolExecutor(1) as waiter:  # a chart is drawn while the next figures are worked out
        tables = [
            (own, chapter, figure, table := figure.compute(own), table.chart and waiter.submit(svg, table.chart))
            for own in (study, *_other_layers(study))
            for chapter, figure in _figures(own, again=own is not study)
            if not figure.to_do
        ]
        for own, chapter, figure, table, drawing in tables:
            layer = "" if own is study else own.layer
            if table.rows or not table.empty:
                section = _section(figure, table, drawing.result() if drawing else "", layer)
                chapters[f"{layer.capitalize()}: {chapter.lower()}" if layer else chapter].append(section)
            elif not (layer or table.quiet):
                nothing.append(figure.title)
    styles = "".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLES)
    context = {"chapters": chapters.items(), "nothing": nothing, "styles": styles}
    return render_to_string("metrics/report.html", front | context)


def _section(figure: Figure, table: Table, drawing: str, layer: str) -> str:
    shown = show(figure, table, table.rows)
    shown.chart_url = drawing and "data:image/svg+xml;base64," + b64encode(drawing.encode()).decode()
    return render_to_string("metrics/figure.html", {"shown": shown, "report": True, "layer": layer})


def _other_layers(study: "Study") -> list["Study"]:
    """A report has every layer in which something was marked, unless it is asked for one, or for one label."""
    others = [] if study.is_of_one_layer else map(study.in_layer, study.layers[1:])
    return [own for own in others if own.stored("spans")]


def file_name(study: "Study", real_names: bool) -> str:
    return f"{study.project.slug}-report{'-with-names' if real_names else ''}.html"


def as_file(study: "Study", *, real_names: bool = False) -> HttpResponse:
    name = file_name(study, real_names)
    return downloads.attachment(study.project, name, "text/html; charset=utf-8", as_html(study, real_names=real_names))


def as_json(study: "Study", *, real_names: bool = False) -> dict[str, Any]:
    def figures(own: "Study") -> dict[str, Any]:
        found = {}
        for chapter, figure in _figures(own, again=own is not study):
            table = figure.compute(own)
            rows = files.records(table, table.rows)
            found[figure.name] = files.description(figure, table) | {"chapter": chapter, "rows": rows}
        return found

    whole = _front(study, real_names) | {"figures": figures(study)}
    others = {own.layer: figures(own) for own in _other_layers(study)}
    return whole | {"layers": others} if others else whole


def _front(study: "Study", real_names: bool) -> dict[str, Any]:
    """The report's title, scope and methods. It comes before any figure, as it decides what people are called."""
    from metrics.figures.credits import credit_lines, vocabularies_of
    from metrics.figures.methods import paragraph

    if not real_names:
        study.use_pseudonyms()
    return {
        "project": study.project.slug,
        "title": study.project.name,
        "made_at": timezone.now(),
        "scope": to_builtins(study.scope),
        "methods": paragraph(study),
        "vocabularies": credit_lines(vocabularies_of(study.project)),
    }


def _figures(study: "Study", *, again: bool) -> Iterator[tuple[str, Figure]]:
    """The layer's figures, each with its chapter. Those of the work as a whole do not come `again` for another layer.

    A figure that stands on several pages comes once, in the family that it is about.
    """
    families = {
        title: dict.fromkeys(figure for dashboard in family for figure in dashboard.figures)
        for title, family in FAMILIES.items()
    }
    overview, *others = families
    home = {figure: title for title in (overview, *reversed(others)) for figure in families[title]}
    for title, figures in families.items():
        for figure in figures:
            is_repeat = again and (figure.same_in_each or not figure.layers)
            if home[figure] == title and figure.fits(study.layer, study.layers) and not is_repeat:
                yield title, figure.worded_for(study.layer)
