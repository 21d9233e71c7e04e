from django.urls import URLPattern, URLResolver, path

from annotator.api import workspace as api
from annotator.api import workspace_questions as questions_api
from annotator.views import workspace, workspace_assets, workspace_questions

project_pages: list[URLPattern | URLResolver] = [
    path("work/<int:assignment_id>/", workspace.work, name="workspace"),
    path("work/<str:version>.js", workspace_assets.asset, {"kind": "js"}, name="workspace-js"),
    path("work/<str:version>.css", workspace_assets.asset, {"kind": "css"}, name="workspace-css"),
    path("questions/", workspace_questions.asked, name="questions"),
    path("questions/<int:question_id>/answer/", workspace_questions.answer, name="answer-question"),
]

project_api: list[URLPattern | URLResolver] = [
    path("assignments/<int:assignment_id>/sync/", api.Sync.as_view(), name="api-sync"),
    path("assignments/<int:assignment_id>/satisfaction/", api.Rating.as_view(), name="api-satisfaction"),
    path("my/guidelines/", api.Reading.as_view(), name="api-my-guidelines"),
    path("my/work/", api.Search.as_view(), name="api-my-work"),
    path("my/precedents/", api.Precedents.as_view(), name="api-my-precedents"),
    path("questions/", questions_api.Questions.as_view(), name="api-questions"),
    path("questions/<int:question_id>/answer/", questions_api.Answering.as_view(), name="api-answer"),
    path("questions/<int:question_id>/read/", questions_api.AnswerRead.as_view(), name="api-answer-read"),
]
