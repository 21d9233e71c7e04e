from django.urls import URLPattern, URLResolver, path

from metrics.api import figures as api
from metrics.figures.catalogue import AGREEMENT, BATCH, EFFORT, OVERVIEW, Dashboard
from metrics.views import documents, figures


def page_of_figures(dashboard: Dashboard) -> URLPattern:
    return path(dashboard.address, figures.show_dashboard, {"dashboard": dashboard}, name=dashboard.route)


project_pages: list[URLPattern | URLResolver] = [
    *map(page_of_figures, (OVERVIEW, *AGREEMENT, *EFFORT, BATCH)),
    path("agreement/thresholds/", figures.change_thresholds, name="thresholds"),
    path("figures/<slug:name>/", figures.one_figure, name="figure"),
    path("figures/<slug:name>.csv", figures.figure_csv, name="figure-csv"),
    path("figures/<slug:name>.svg", figures.figure_svg, name="figure-svg"),
    path("compare/", documents.documents, name="figure-documents"),
    path("report.html", figures.download_report, name="report"),
]
project_api: list[URLPattern | URLResolver] = [
    path("figures/", api.Figures.as_view(), name="api-figures"),
    path("figures/<slug:name>/", api.FigureRows.as_view(), name="api-figure"),
    path("figures/<slug:name>/csv/", api.FigureCsv.as_view(), name="api-figure-csv"),
    path("figures/<slug:name>/svg/", api.FigureSvg.as_view(), name="api-figure-svg"),
    path("compare/", api.FigureDocuments.as_view(), name="api-figure-documents"),
    path("report/", api.Report.as_view(), name="api-report"),
    path("report/html/", api.ReportFile.as_view(), name="api-report-html"),
    path("thresholds/", api.Thresholds.as_view(), name="api-thresholds"),
]
