from django.urls import include, path

from annotator import account_urls as accounts
from annotator import urls as core
from annotator import workspace_urls as workspace
from metrics import urls as metrics
from preannotate import urls as preannotate

PARTS = (core, accounts, workspace, preannotate, metrics)

urlpatterns = [
    *accounts.pages,
    *core.pages,
    path("p/<slug:slug>/", include([route for part in PARTS for route in part.project_pages])),
    path("api/v1/", include([*core.api, *accounts.api])),
    path("api/v1/projects/<slug:slug>/", include([route for part in PARTS for route in part.project_api])),
]
