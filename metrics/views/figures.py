"""The dashboards. Each draws the figures that the catalogue lists for it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, page
from annotator.inputs import checked
from annotator.models import Batch, Project
from annotator.views.forms import Form, page_of
from metrics import report, thresholds
from metrics.figures import catalogue, files
from metrics.figures.scope import ScopeInput, open_study
from metrics.figures.showing import Shown, show
from metrics.figures.table import Figure, Table

if TYPE_CHECKING:
    from metrics.figures.study import Study

READ = ("GET", "HEAD")
ROWS_ON_A_DASHBOARD, RANKED_ROWS_ON_A_DASHBOARD = 20, 8
SECONDS_TO_COUNT = 1.5  # after which the page says that it is counting, and comes back by itself


@page(Access.LEAD, READ)
def dashboard(
    request: Request, project: Project, section: catalogue.Section, number: int | None = None
) -> HttpResponse:
    fixed = {} if number is None else {"batch": get_object_or_404(Batch.objects.of(project), number=number).number}
    study = study_of(request, project, **fixed)
    if waiting := counting(request, study):
        return waiting
    figures = []
    for figure in section.figures:
        table = figure.compute(study)
        most = RANKED_ROWS_ON_A_DASHBOARD if table.ranked else ROWS_ON_A_DASHBOARD
        figures.append(linked(study, figure, table, table.rows[:most]))
    title, family = next(((t, f) for t, f in catalogue.FAMILIES.items() if section in f), (f"Batch {number}", ()))
    context = {"title": title, "section": section, "figures": figures, "fixed_batch": number}
    return render(request, "figures/dashboard.html", frame(study) | context | {"tabs": tabs(study, family, section)})


@page(Access.LEAD, READ)
def one_figure(request: Request, project: Project, name: str) -> HttpResponse:
    study, figure = study_of(request, project), named(name)
    if waiting := counting(request, study):
        return waiting
    table = figure.compute(study)
    rows = page_of(request, table.rows, 100)
    context = {"title": figure.title, "shown": linked(study, figure, table, rows), "page": rows}
    return render(request, "figures/one.html", frame(study) | context)


@page(Access.LEAD, READ)
def figure_csv(request: Request, project: Project, name: str) -> HttpResponse:
    study = study_of(request, project)
    study.catch_up()
    return files.csv_file(study, named(name))


@page(Access.LEAD, READ)
def figure_svg(request: Request, project: Project, name: str) -> HttpResponse:
    return files.svg_file(study_of(request, project), named(name), request.GET.get("drawing", ""))


@page(Access.LEAD, READ)
def download_report(request: Request, project: Project) -> HttpResponse:
    study = study_of(request, project)
    study.catch_up()
    return report.as_file(study)


@page(Access.LEAD)
def change_thresholds(request: Request, project: Project) -> HttpResponse:
    form = Form(request, thresholds.ThresholdsInput, thresholds.in_percent(project))
    if form.submits(lambda **given: thresholds.change(project, **given)):
        messages.success(request, "Saved.")
        return redirect("agreement", project.slug)
    return render(request, "figures/thresholds.html", {"form": form})


def named(name: str) -> Figure:
    if name not in catalogue.all_figures():
        raise Http404(f"There is no figure called “{name}”.")
    return catalogue.all_figures()[name]


def filled(request: Request) -> dict[str, str]:
    return {name: value for name, value in request.GET.dict().items() if value}


def study_of(request: Request, project: Project, **fixed: Any) -> "Study":
    return open_study(project, **(checked(ScopeInput, filled(request)) | fixed))


def counting(request: Request, study: "Study") -> HttpResponse | None:
    left = study.catch_up(SECONDS_TO_COUNT)
    return render(request, "figures/counting.html", {"left": left}) if left else None


def linked(study: "Study", figure: Figure, table: Table, rows: Any) -> Shown:
    shown = show(figure, table, rows)
    shown.url, shown.csv_url = study.url("figure", figure.name), study.url("figure-csv", figure.name)
    if table.chart:
        shown.chart_url = study.url("figure-svg", figure.name, drawing=files.remember(study, table.chart))
    return shown


def tabs(study: "Study", family: Sequence[catalogue.Section], current: catalogue.Section | None) -> list[Any]:
    """With no current section, the disagreement browser is the one."""
    links = [(each.title, study.url(each.route), each is current) for each in family if len(family) > 1]
    if family is catalogue.AGREEMENT:
        links.insert(-1, ("Browse the disagreements", study.documents("disagreements"), current is None))
        links.append(("Thresholds", study.url("thresholds"), False))
    return links


def frame(study: "Study") -> dict[str, Any]:
    """What templates/figures/base.html needs for its filters."""
    batches = list(Batch.objects.of(study.project).order_by("number").values_list("number", "round"))
    rounds = max((last for _, last in batches), default=1)
    label = study.label and study.label_name(study.label)
    filters = [
        ("batch", "All batches", "Batch ", [number for number, _ in batches], study.scope.batch),
        ("round", "Any round", "Round ", range(1, rounds + 1) if rounds > 1 else (), study.scope.round),
        ("annotator", "Everyone", "", study.names.values(), study.scope.annotator),
        ("group", "All groups", "", sorted(set(study.groups.values()) - {""}), study.scope.group),
        ("label", "All labels", "", [each.name for each in study.project.scheme.active], label),
    ]
    return {"filters": filters, "scope": study.scope, "report_url": study.url("report")}
