from django.urls import URLPattern, URLResolver, path

from annotator.api import batches, documents, projects, team

api: list[URLPattern | URLResolver] = [path("projects/", projects.Projects.as_view())]

project_api: list[URLPattern | URLResolver] = [
    path("", projects.OneProject.as_view()),
    path("guidelines/", projects.ProjectGuidelines.as_view()),
    path("labels/", projects.Labels.as_view()),
    path("labels/<str:label_id>/", projects.OneLabel.as_view()),
    path("labels/<str:label_id>/merge/", projects.MergeLabel.as_view()),
    path("labels/<str:label_id>/move/", projects.MoveLabel.as_view()),
    path("members/", team.Members.as_view()),
    path("members/<int:member_id>/", team.OneMember.as_view()),
    path("invitations/", team.Invitations.as_view()),
    path("invitations/<int:link_id>/", team.OneInvitation.as_view()),
    path("uploads/", documents.Uploads.as_view()),
    path("uploads/<int:upload_id>/", documents.OneUpload.as_view()),
    path("documents/", documents.Documents.as_view()),
    path("export/", documents.ExportNow.as_view()),
    path("exports/", documents.Exports.as_view()),
    path("exports/<int:job_id>/", documents.OneExport.as_view()),
    path("exports/<int:job_id>/file/", documents.ExportFile.as_view()),
    path("batches/", batches.Batches.as_view()),
    path("batches/<int:number>/", batches.OneBatch.as_view()),
    path("batches/<int:number>/cancel/", batches.CancelBatch.as_view()),
    path("batches/<int:number>/retry/", batches.RetryBatch.as_view()),
    path("batches/<int:number>/rounds/", batches.Rounds.as_view()),
    path("assignments/", batches.Assignments.as_view()),
    path("assignments/<int:assignment_id>/reassign/", batches.Reassign.as_view()),
]
