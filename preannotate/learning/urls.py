from django.urls import path

from preannotate.learning import api, views

project_pages = [
    path("suggestions/learner/", views.learner, name="learner"),
    path("suggestions/learner/afresh/", views.learn_afresh, name="learn-afresh"),
    path("suggestions/replay/", views.replay, name="replay"),
    path("suggestions/outside/", views.outside_models, name="outside-models"),
    path("suggestions/outside/<int:model_id>/", views.outside_model, name="outside-model"),
    path("suggestions/outside/<int:model_id>/ask/", views.ask_again, name="ask-outside-model"),
    path("suggestions/outside/<int:model_id>/remove/", views.remove_outside_model, name="remove-outside-model"),
]
project_api = [
    path("learner/", api.LearnerView.as_view(), name="api-learner"),
    path("learner/afresh/", api.AfreshView.as_view(), name="api-learn-afresh"),
    path("replay/", api.ReplayView.as_view(), name="api-replay"),
    path("outside-models/", api.OutsideModelsView.as_view(), name="api-outside-models"),
    path("outside-models/<int:model_id>/", api.OutsideModelView.as_view(), name="api-outside-model"),
]
