from django.urls import URLPattern, URLResolver, path

from metrics.gold import api as endpoints
from metrics.gold import views

pages: list[URLPattern | URLResolver] = [
    path("gold/", views.front, name="gold"),
    path("gold/rule/", views.by_rule, name="gold-rule"),
    path("gold/rule/<int:job_id>/apply/", views.apply_preview, name="gold-apply"),
    path("gold/adjudication/", views.adjudication, name="gold-adjudication"),
    path("gold/documents/", views.documents, name="gold-documents"),
    path("gold/dictionary/", views.dictionary, name="gold-dictionary"),
    path("gold/dictionary/check/", views.check_again, name="gold-check"),
    path("gold/releases/", views.releases, name="gold-releases"),
    path("gold/releases/<int:release_id>/", views.release, name="gold-release"),
    path("gold/releases/<int:release_id>/delete/", views.delete_release, name="gold-delete-release"),
    path("gold/releases/<int:release_id>/data-sheet/", views.download, name="gold-data-sheet"),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", views.download, name="gold-file"),
]

api: list[URLPattern | URLResolver] = [
    path("gold/", endpoints.Standing.as_view()),
    path("gold/documents/", endpoints.GoldDocuments.as_view()),
    path("gold/builds/", endpoints.Builds.as_view()),
    path("gold/builds/<int:job_id>/", endpoints.OneBuild.as_view()),
    path("gold/adjudications/", endpoints.Adjudications.as_view()),
    path("gold/dictionary-check/", endpoints.DictionaryCheck.as_view()),
    path("gold/misses/", endpoints.Misses.as_view()),
    path("gold/releases/", endpoints.Releases.as_view()),
    path("gold/releases/<int:release_id>/", endpoints.OneRelease.as_view()),
    path("gold/releases/<int:release_id>/data-sheet/", endpoints.ReleaseDownload.as_view()),
    path("gold/releases/<int:release_id>/files/", endpoints.ReleaseFiles.as_view()),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", endpoints.ReleaseDownload.as_view()),
]
