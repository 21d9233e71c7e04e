"""The ways in, people's accounts, the admin's pages, and a project's jobs, history and deletion."""

from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, path

from annotator.access import Access, button, page
from annotator.api import accounts as accounts_api
from annotator.api import oversight as oversight_api
from annotator.views import account, admin, api_docs, deleting, health, links, oversight, signing_in

Routes = list[URLPattern | URLResolver]

_OVERSIGHT_API = {
    "jobs/": oversight_api.Jobs,
    "jobs/<int:job_id>/": oversight_api.OneJob,
    "jobs/<int:job_id>/cancel/": oversight_api.CancelJob,
    "jobs/<int:job_id>/retry/": oversight_api.RetryJob,
    "history/": oversight_api.History,
}
_change_any_job = button(Access.ADMIN)(oversight.change_jobs)

pages: Routes = [
    path("health/", health.health, name="health"),
    path("ready/", health.ready, name="ready"),
    path("api/schema/", api_docs.schema, name="api-schema"),
    path("api/docs/", api_docs.docs, name="api-docs"),
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", button(Access.PUBLIC)(LogoutView.as_view()), name="sign-out"),
    path("sign-on/", signing_in.sign_on, name="sign-on"),
    path("sign-on/done/", signing_in.signed_on, name="signed-on"),
    path("password/", signing_in.forgotten_password, name="forgotten-password"),
    path("link/<str:secret>/", links.follow_link, name="link"),
    path("link/<str:secret>/restore/", links.restore, name="restore-backup"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("deleted/", deleting.deleted_projects, name="deleted-projects"),
    path("deleted/<slug:name>/restore/", deleting.restore_project, name="restore-project"),
    path("admin/", admin.front, name="admin"),
    path("admin/people/", admin.everyone, name="admin-people"),
    path("admin/people/<int:person_id>/", admin.person, name="admin-person"),
    path("admin/people/<int:person_id>/password-link/", admin.password_link, name="admin-password-link"),
    path("admin/people/<int:person_id>/revoke-tokens/", admin.revoke_tokens, name="admin-revoke-tokens"),
    path("admin/jobs/", page(Access.ADMIN)(oversight.job_list), name="admin-jobs"),
    path("admin/jobs/retry/", _change_any_job, {"verb": "retry"}, name="admin-jobs-retry"),
    path("admin/jobs/<int:job_id>/retry/", _change_any_job, {"verb": "retry"}, name="admin-job-retry"),
    path("admin/jobs/<int:job_id>/cancel/", _change_any_job, {"verb": "cancel"}, name="admin-job-cancel"),
    path("admin/history/", page(Access.ADMIN)(oversight.history_list), name="admin-history"),
    path("admin/data/", admin.data, name="admin-data"),
    path("admin/data/backup/", admin.backup, name="admin-backup"),
    path("admin/data/verify/", admin.verify, name="admin-verify"),
]

project_pages: Routes = [
    path("settings/jobs/", page(Access.LEAD)(oversight.job_list), name="jobs"),
    path("settings/jobs/retry/", button(Access.LEAD)(oversight.change_jobs), {"verb": "retry"}, name="jobs-retry"),
    path("settings/history/", page(Access.LEAD)(oversight.history_list), name="history"),
    path("settings/delete/", deleting.deletion, name="deletion"),
    path("settings/delete/project/", deleting.delete_project, name="delete-project"),
    path("settings/delete/batches/", deleting.delete_batches, name="delete-batches"),
    path("batches/<int:number>/restore/", deleting.restore_batch, name="restore-batch"),
]

api: Routes = [
    path("me/", accounts_api.Me.as_view()),
    path("me/password/", accounts_api.MyPassword.as_view()),
    path("me/email/", accounts_api.MyEmail.as_view()),
    path("me/tokens/", accounts_api.MyTokens.as_view()),
    path("me/tokens/<int:token_id>/", accounts_api.MyToken.as_view()),
    path("people/", accounts_api.People.as_view()),
    path("people/<int:person_id>/", accounts_api.OnePerson.as_view()),
    path("people/<int:person_id>/password-link/", accounts_api.NewPasswordLink.as_view()),
    path("people/<int:person_id>/tokens/", accounts_api.TokensOfPerson.as_view()),
    *(path(address, view.everywhere().as_view()) for address, view in _OVERSIGHT_API.items()),
    path("backup/", oversight_api.Backup.as_view()),
    path("verify/", oversight_api.Verify.as_view()),
    path("deleted-projects/", oversight_api.DeletedProjects.as_view()),
    path("deleted-projects/<slug:name>/restore/", oversight_api.RestoreProject.as_view()),
]

project_api: Routes = [
    *(path(address, view.as_view()) for address, view in _OVERSIGHT_API.items()),
    path("delete/", oversight_api.DeleteProject.as_view()),
    path("batches/<int:number>/delete/", oversight_api.DeleteBatch.as_view()),
    path("deleted-batches/", oversight_api.DeletedBatches.as_view()),
    path("deleted-batches/<int:number>/restore/", oversight_api.RestoreBatch.as_view()),
]
