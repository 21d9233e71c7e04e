"""Puts the apps' addresses together. Each app lists its own pages and API routes."""

from django.urls import include, path

from annotator.api import urls as api
from annotator.views import urls as views
from curation import urls as curation
from metrics import urls as metrics
from preannotate import urls as preannotate

project_api = [*api.project_api, *preannotate.project_api, *metrics.project_api, *curation.project_api]
project_pages = [*views.project_pages, *preannotate.project_pages, *metrics.project_pages, *curation.project_pages]

# Tried in order, so the API of a project comes first: it has the route that every save takes.
urlpatterns = [
    path("api/v1/projects/<slug:slug>/", include(project_api)),
    path("api/v1/", include(api.api)),
    path("p/<slug:slug>/", include(project_pages)),
    *views.pages,
]
