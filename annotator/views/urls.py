"""The addresses of annotator's pages: `pages` is at the root, and `project_pages` under /p/SLUG/."""

from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from annotator.access import Access, button, page
from annotator.views import (
    account,
    admin,
    api_docs,
    batches,
    deleting,
    documents,
    exports,
    health,
    home,
    job_buttons,
    labels,
    links,
    oversight,
    questions,
    settings,
    signing_in,
    team,
    uploads,
    workspace,
    workspace_assets,
)

# The views of jobs and history serve a lead for one project, and an admin for all.
_lead, _admin = button(Access.LEAD), button(Access.ADMIN)

pages = [
    path("", home.home, name="home"),
    path("projects/new/", home.new_project, name="new-project"),
    path("language/", button(Access.PUBLIC)(set_language), name="set_language"),
    path("health/", health.health, name="health"),
    path("ready/", health.ready, name="ready"),
    path("api/schema/", api_docs.schema, name="api-schema"),
    path("api/docs/", api_docs.docs, name="api-docs"),
    # Ways in, and a person's account
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", button(Access.PUBLIC)(LogoutView.as_view()), name="sign-out"),
    path("sign-on/", signing_in.sign_on, name="sign-on"),
    path("sign-on/done/", signing_in.signed_on, name="signed-on"),
    path("password/", signing_in.forgotten_password, name="forgotten-password"),
    path("link/<str:secret>/", links.follow_link, name="link"),
    path("link/<str:secret>/restore/", links.restore, name="restore-backup"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    # Administration
    path("deleted/", deleting.restorable_projects, name="deleted-projects"),
    path("deleted/<slug:name>/restore/", deleting.restore_project, name="restore-project"),
    path("admin/", admin.front, name="admin"),
    path("admin/people/", admin.everyone, name="admin-people"),
    path("admin/people/<int:person_id>/", admin.person, name="admin-person"),
    path("admin/people/<int:person_id>/password-link/", admin.password_link, name="admin-password-link"),
    path("admin/people/<int:person_id>/revoke-tokens/", admin.revoke_tokens, name="admin-revoke-tokens"),
    path("admin/jobs/", page(Access.ADMIN)(oversight.job_list), name="admin-jobs"),
    path("admin/jobs/retry/", _admin(job_buttons.retry_failed), name="admin-jobs-retry"),
    path("admin/jobs/<int:job_id>/retry/", _admin(job_buttons.retry), name="admin-job-retry"),
    path("admin/jobs/<int:job_id>/cancel/", _admin(job_buttons.cancel), name="admin-job-cancel"),
    path("admin/history/", page(Access.ADMIN)(oversight.history_list), name="admin-history"),
    path("admin/data/", admin.data, name="admin-data"),
    path("admin/data/backup/", admin.backup, name="admin-backup"),
    path("admin/data/verify/", admin.verify, name="admin-verify"),
]

project_pages = [
    # The workspace
    path("work/<int:assignment_id>/", workspace.work, name="workspace"),
    path("work/<str:version>.js", workspace_assets.asset, {"kind": "js"}, name="workspace-js"),
    path("work/<str:version>.css", workspace_assets.asset, {"kind": "css"}, name="workspace-css"),
    path("questions/", questions.asked, name="questions"),
    path("questions/<int:question_id>/answer/", questions.answer, name="answer-question"),
    path("questions/<int:question_id>/read/", questions.answer_read, name="answer-read"),
    # Batches and their documents
    path("", home.project_front, name="project"),
    path("batches/", batches.batches, name="batches"),
    path("batches/cancel/", _lead(job_buttons.cancel), name="batches-cancel"),
    path("batches/<int:number>/", batches.batch, name="batch"),
    path("batches/<int:number>/put-back/", batches.put_back, name="put-back"),
    path("batches/<int:number>/cancel/", _lead(job_buttons.cancel), name="batch-cancel"),
    path("batches/<int:number>/retry/", _lead(job_buttons.retry), name="batch-retry"),
    path("assignments/<int:assignment_id>/reassign/", batches.reassign, name="reassign"),
    path("documents/<int:document_id>/", documents.document, name="document"),
    path("upload/", uploads.new_upload, name="upload"),
    path("upload/<int:upload_id>/", uploads.preview, name="upload-preview"),
    path("upload/<int:upload_id>/discard/", uploads.discard, name="discard-upload"),
    path("upload/<int:upload_id>/undo/", uploads.undo, name="undo-upload"),
    path("upload/<int:upload_id>/restore/", uploads.restore, name="restore-upload"),
    path("export/", exports.export, name="export"),
    path("export/<int:job_id>/", exports.download, name="download-export"),
    path("jobs/<int:job_id>/cancel/", _lead(job_buttons.cancel), name="job-cancel"),
    path("jobs/<int:job_id>/retry/", _lead(job_buttons.retry), name="job-retry"),
    # Team
    path("team/", team.team, name="team"),
    path("team/<int:member_id>/", team.change_member, name="change-member"),
    path("team/invitations/<int:link_id>/revoke/", team.revoke_invitation, name="revoke-invitation"),
    # Settings
    path("settings/", settings.settings_front, name="settings"),
    path("settings/details/", settings.details, name="details"),
    path("settings/guidelines/", settings.guidelines, name="edit-guidelines"),
    path("settings/labels/", labels.labels, name="labels"),
    path("settings/labels/scheme.json", labels.download_scheme, name="download-scheme"),
    path("settings/labels/new/", labels.new_label, name="new-label"),
    path("settings/labels/new/relation/", labels.new_label, {"kind": "relation"}, name="new-relation"),
    path("settings/labels/new/group/", labels.new_group, name="new-group"),
    path("settings/labels/<str:label_id>/", labels.edit_label, name="edit-label"),
    path("settings/labels/<str:label_id>/move/", labels.move_label, name="move-label"),
    path("settings/labels/<str:label_id>/group/", labels.edit_group, name="edit-group"),
    path("settings/jobs/", page(Access.LEAD)(oversight.job_list), name="jobs"),
    path("settings/jobs/retry/", _lead(job_buttons.retry_failed), name="jobs-retry"),
    path("settings/history/", page(Access.LEAD)(oversight.history_list), name="history"),
    path("settings/delete/", deleting.deletion, name="deletion"),
    path("settings/delete/project/", deleting.delete_project, name="delete-project"),
    path("settings/delete/batches/", deleting.delete_batches, name="delete-batches"),
    path("batches/<int:number>/restore/", deleting.restore_batch, name="restore-batch"),
]
