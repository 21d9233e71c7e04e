from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from annotator import urls as core
from annotator import workspace_urls as workspace
from metrics import urls as metrics
from preannotate import urls as preannotate

PARTS = (core, workspace, preannotate, metrics)

urlpatterns = [
    *core.pages,
    path("p/<slug:slug>/", include([route for part in PARTS for route in part.project_pages])),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/v1/", include(core.api)),
    path("api/v1/projects/<slug:slug>/", include([route for part in PARTS for route in part.project_api])),
]
