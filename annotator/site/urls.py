from django.urls import include, path

from annotator.api import urls as api
from annotator.views import urls as views
from metrics import urls as metrics
from preannotate import urls as preannotate

# Tried in order, so the API of a project comes first: it has the route that every save takes.
urlpatterns = [
    path("api/v1/projects/<slug:slug>/", include([*api.project_api, *preannotate.project_api, *metrics.project_api])),
    path("api/v1/", include(api.api)),
    path("p/<slug:slug>/", include([*views.project_pages, *preannotate.project_pages, *metrics.project_pages])),
    *views.pages,
]
