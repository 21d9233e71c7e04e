"""The dashboards. Each draws the figures that the catalogue lists for it."""

from collections.abc import Callable, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, View, page
from annotator.charts.serving import remember
from annotator.models import Batch, Project
from annotator.serializers import checked
from annotator.text.layers import labels_in
from annotator.views.forms import Form, page_of
from metrics import thresholds
from metrics.figures import catalogue, files, report
from metrics.figures.catalogue import named
from metrics.figures.opening import open_study
from metrics.figures.scope import FAIR, ScopeInput, StillCounting
from metrics.figures.showing import Shown, show
from metrics.figures.table import Figure, Table

if TYPE_CHECKING:
    from metrics.figures.study import Study

READ = ("GET", "HEAD")
ROWS_ON_A_DASHBOARD, RANKED_ROWS_ON_A_DASHBOARD = 20, 8
SECONDS_TO_COUNT = 1.5  # after which the page says that it is counting, and comes back by itself


def studying(*, seconds_to_count: float = SECONDS_TO_COUNT) -> Callable[[View], View]:
    """Guards a page of figures. In the place of the project it gets a study: in the address's scope, and up to date."""

    def decorate(view: View) -> View:
        @page(Access.LEAD, READ)
        def opened(request: Request, project: Project, number: int | None = None, **arguments: Any) -> HttpResponseBase:
            scope = checked(ScopeInput, filled(request))
            if number is not None:
                scope["batch"] = get_object_or_404(Batch.objects.of(project), number=number).number
            study = open_study(project, request.user, **scope)
            try:
                if seconds_to_count:
                    study.catch_up(seconds_to_count)
                return view(request, study, **arguments)
            except StillCounting as counting:
                status = counting.status_code if study.patient else 200  # a file must not be saved with this in it
                return render(request, "metrics/counting.html", {"left": counting.blocks}, status=status)
            finally:
                study.forget()

        return opened

    return decorate


@studying()
def show_dashboard(request: Request, study: "Study", dashboard: catalogue.Dashboard) -> HttpResponse:
    figures: list[Shown] = []
    fitting = [figure for figure in dashboard.figures if figure.fits(study.layer, study.layers)]
    for figure in fitting or dashboard.figures[:1]:  # which then says why it has no rows
        table = figure.compute(study)
        if table.quiet:
            continue
        if not table.rows and any(not shown.rows and shown.table.empty == table.empty for shown in figures):
            continue  # it is empty for a reason that the page has already given
        most = RANKED_ROWS_ON_A_DASHBOARD if table.ranked else ROWS_ON_A_DASHBOARD
        figures.append(linked(study, figure, table, table.rows[:most]))
    batch = study.scope.batch if dashboard is catalogue.BATCH else None
    title, family = next(((t, f) for t, f in catalogue.FAMILIES.items() if dashboard in f), (f"Batch {batch}", ()))
    context = {"title": title, "subtitle": study.say(dashboard.title), "figures": figures, "fixed_batch": batch}
    return render(request, dashboard.template, frame(study) | context | {"tabs": tabs(study, family, dashboard)})


@studying()
def one_figure(request: Request, study: "Study", name: str) -> HttpResponse:
    figure = named(name)
    table = figure.compute(study)
    rows = page_of(request, table.rows, 100)
    context = {"title": figure.worded_for(study.layer).title, "shown": linked(study, figure, table, rows), "page": rows}
    return render(request, "metrics/one.html", frame(study) | context)


@studying(seconds_to_count=inf)
def figure_csv(request: Request, study: "Study", name: str) -> HttpResponse:
    return files.csv_file(study, named(name))


@studying(seconds_to_count=0)  # most often it draws what its page has just shown
def figure_svg(request: Request, study: "Study", name: str) -> HttpResponse:
    return files.svg_file(study, named(name), request.GET.get("drawing", ""))


@studying(seconds_to_count=inf)
def download_report(request: Request, study: "Study") -> HttpResponse:
    return report.as_file(study, **checked(report.ReportInput, filled(request)))


@page(Access.LEAD)
def change_thresholds(request: Request, project: Project) -> HttpResponse:
    form = Form(request, thresholds.ThresholdsInput, versioned=thresholds.versioned(project))
    if form.submits(lambda **given: thresholds.change(project, **given)):
        messages.success(request, "Saved.")
        return redirect("agreement", project.slug)
    return render(request, "metrics/thresholds.html", {"form": form})


def filled(request: Request) -> dict[str, str]:
    """The query's parameters, without the filters that were left empty."""
    return {name: value for name, value in request.GET.dict().items() if value}


def linked(study: "Study", figure: Figure, table: Table, rows: Any) -> Shown:
    """These rows of a figure, written out, with the addresses of its own page, its CSV file and its chart."""
    shown = show(figure.worded_for(study.layer), table, rows)
    shown.url, shown.csv_url = study.url("figure", figure.name), study.url("figure-csv", figure.name)
    if table.chart:
        shown.chart_url = study.url("figure-svg", figure.name, drawing=remember(study.project, table.chart))
    return shown


def tabs(study: "Study", family: Sequence[catalogue.Dashboard], current: catalogue.Dashboard | None) -> list[Any]:
    """The tabs of a family of dashboards. With no current one, the disagreement browser is the open tab."""
    links = [(study.say(each.title), study.url(each.route), each is current) for each in family if len(family) > 1]
    if family is catalogue.AGREEMENT:
        links.insert(
            -1,
            (
                "Browse the disagreements",
                study.documents_url("disagreements", layer=study.scope.layer),
                current is None,
            ),
        )
        links.append(("Thresholds and long texts", study.url("thresholds"), False))
    return links


def frame(study: "Study") -> dict[str, Any]:
    """What templates/metrics/base.html needs for its filters and its notice."""
    batches = list(Batch.objects.of(study.project).order_by("number").values_list("number", "round"))
    rounds = max((last for _, last in batches), default=1)
    label = study.label and study.label_name(study.label)
    filters = [
        ("batch", "All batches", "Batch ", [number for number, _ in batches], study.scope.batch),
        ("round", "Any round", "Round ", range(1, rounds + 1) if rounds > 1 else (), study.scope.round),
        ("annotator", "Everyone", "", study.names.values(), study.scope.annotator),
        ("group", "All groups", "", sorted(set(study.groups.values()) - {""}), study.scope.group),
        ("label", "All labels", "", [each.name for each in labels_in(study.project.scheme, study.layer)], label),
        ("sample", "All documents", "A sample that is ", [FAIR] if study.targeted else (), study.scope.sample),
    ]
    reports = {"report_url": study.url("report"), "named_report_url": study.url("report", real_names="true")}
    layers = {
        "layers": study.layers if study.layers[1:] else (),
        "layer": study.layer,
        "has_overlaps": study.has_overlaps,
    }
    notices = {"uncounted": study.uncounted.documents, "has_targeted": bool(study.targeted)}
    return {"filters": filters, **layers, "scope": study.scope, **notices, **reports}
