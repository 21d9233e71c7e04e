from django.urls import URLPattern, URLResolver, path

from metrics.api import figures as api
from metrics.api import gold as gold_api
from metrics.figures.catalogue import BATCH, FAMILIES
from metrics.views import documents, figures, gold

project_pages: list[URLPattern | URLResolver] = [
    *(
        path(section.address, figures.dashboard, {"section": section}, name=section.route)
        for family in (*FAMILIES.values(), [BATCH])
        for section in family
    ),
    path("agreement/thresholds/", figures.change_thresholds, name="thresholds"),
    path("figures/<slug:name>/", figures.one_figure, name="figure"),
    path("figures/<slug:name>.csv", figures.figure_csv, name="figure-csv"),
    path("figures/<slug:name>.svg", figures.figure_svg, name="figure-svg"),
    path("compare/", documents.documents, name="figure-documents"),
    path("report.html", figures.download_report, name="report"),
    path("gold/", gold.front, name="gold"),
    path("gold/rule/", gold.by_rule, name="gold-rule"),
    path("gold/rule/<int:job_id>/apply/", gold.apply_preview, name="gold-apply"),
    path("gold/adjudication/", gold.adjudication, name="gold-adjudication"),
    path("gold/documents/", gold.documents, name="gold-documents"),
    path("gold/dictionary/", gold.dictionary, name="gold-dictionary"),
    path("gold/dictionary/check/", gold.check_again, name="gold-check"),
    path("gold/releases/", gold.releases, name="gold-releases"),
    path("gold/releases/<int:release_id>/", gold.release, name="gold-release"),
    path("gold/releases/<int:release_id>/delete/", gold.delete_release, name="gold-delete-release"),
    path("gold/releases/<int:release_id>/data-sheet/", gold.download, name="gold-data-sheet"),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", gold.download, name="gold-file"),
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
    path("gold/", gold_api.Standing.as_view()),
    path("gold/documents/", gold_api.GoldDocuments.as_view()),
    path("gold/builds/", gold_api.Builds.as_view()),
    path("gold/builds/<int:job_id>/", gold_api.OneBuild.as_view()),
    path("gold/adjudications/", gold_api.Adjudications.as_view()),
    path("gold/dictionary-check/", gold_api.DictionaryCheck.as_view()),
    path("gold/misses/", gold_api.Misses.as_view()),
    path("gold/releases/", gold_api.Releases.as_view()),
    path("gold/releases/<int:release_id>/", gold_api.OneRelease.as_view()),
    path("gold/releases/<int:release_id>/data-sheet/", gold_api.ReleaseDownload.as_view()),
    path("gold/releases/<int:release_id>/files/", gold_api.ReleaseFiles.as_view()),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", gold_api.ReleaseDownload.as_view()),
]
