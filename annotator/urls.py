from django.urls import URLPattern, URLResolver, path
from django.views.i18n import set_language

from annotator.access import Access, button
from annotator.api.urls import api, project_api
from annotator.views import batches, documents, exports, home, job_buttons, settings, team, uploads

__all__ = ["api", "pages", "project_api", "project_pages"]

Routes = list[URLPattern | URLResolver]


pages: Routes = [
    path("", home.home, name="home"),
    path("projects/new/", home.new_project, name="new-project"),
    path("language/", button(Access.PUBLIC)(set_language), name="set_language"),
]

project_pages: Routes = [
    path("", home.project_front, name="project"),
    path("batches/", batches.batches, name="batches"),
    path("batches/cancel/", job_buttons.cancel, name="batches-cancel"),
    path("batches/<int:number>/", batches.batch, name="batch"),
    path("batches/<int:number>/cancel/", job_buttons.cancel, name="batch-cancel"),
    path("batches/<int:number>/retry/", job_buttons.retry, name="batch-retry"),
    path("assignments/<int:assignment_id>/reassign/", batches.reassign, name="reassign"),
    path("documents/", documents.documents, name="documents"),
    path("documents/<int:document_id>/", documents.document, name="document"),
    path("upload/", uploads.new_upload, name="upload"),
    path("upload/<int:upload_id>/", uploads.preview, name="upload-preview"),
    path("upload/<int:upload_id>/discard/", uploads.discard, name="discard-upload"),
    path("export/", exports.export, name="export"),
    path("export/<int:job_id>/", exports.download, name="download-export"),
    path("jobs/<int:job_id>/cancel/", job_buttons.cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", job_buttons.retry, name="job-retry"),
    path("team/", team.team, name="team"),
    path("team/<int:member_id>/", team.change_member, name="change-member"),
    path("team/invitations/<int:link_id>/revoke/", team.revoke_invitation, name="revoke-invitation"),
    path("settings/", settings.settings_front, name="settings"),
    path("settings/details/", settings.details, name="details"),
    path("settings/guidelines/", settings.guidelines, name="edit-guidelines"),
    path("settings/labels/", settings.labels, name="labels"),
    path("settings/labels/scheme.json", settings.download_scheme, name="download-scheme"),
    path("settings/labels/new/", settings.new_label, name="new-label"),
    path("settings/labels/<str:label_id>/", settings.edit_label, name="edit-label"),
    path("settings/labels/<str:label_id>/move/", settings.move_label, name="move-label"),
]
