from django.urls import URLPattern, URLResolver, path

from curation import api, views
from curation.scores import SCORES
from metrics.urls import page_of_figures

project_pages: list[URLPattern | URLResolver] = [
    path("gold/", views.front, name="gold"),
    path("gold/rule/", views.by_rule, name="gold-rule"),
    path("gold/rule/<int:job_id>/apply/", views.apply_preview, name="gold-apply"),
    path("gold/adjudication/", views.adjudication, name="gold-adjudication"),
    path("gold/documents/", views.documents, name="gold-documents"),
    path("gold/dictionary/", views.dictionary, name="gold-dictionary"),
    path("gold/dictionary/check/", views.check_again, name="gold-check"),
    page_of_figures(SCORES),
    path("gold/releases/", views.releases, name="gold-releases"),
    path("gold/releases/<int:release_id>/", views.release, name="gold-release"),
    path("gold/releases/<int:release_id>/delete/", views.delete_release, name="gold-delete-release"),
    path("gold/releases/<int:release_id>/data-sheet/", views.download, name="gold-data-sheet"),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", views.download, name="gold-file"),
]
project_api: list[URLPattern | URLResolver] = [
    path("gold/", api.Standing.as_view()),
    path("gold/documents/", api.GoldDocuments.as_view()),
    path("gold/builds/", api.Builds.as_view()),
    path("gold/builds/<int:job_id>/", api.OneBuild.as_view()),
    path("gold/adjudications/", api.Adjudications.as_view()),
    path("gold/dictionary-check/", api.DictionaryCheck.as_view()),
    path("gold/misses/", api.Misses.as_view()),
    path("gold/releases/", api.Releases.as_view()),
    path("gold/releases/<int:release_id>/", api.OneRelease.as_view()),
    path("gold/releases/<int:release_id>/data-sheet/", api.ReleaseDownload.as_view()),
    path("gold/releases/<int:release_id>/files/", api.ReleaseFiles.as_view()),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", api.ReleaseDownload.as_view()),
]
