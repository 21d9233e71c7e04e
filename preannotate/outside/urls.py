from django.urls import path

from preannotate.outside import api, views

project_pages = [
    path("suggestions/outside/", views.outside_models, name="outside-models"),
    path("suggestions/outside/<int:model_id>/", views.outside_model, name="outside-model"),
    path("suggestions/outside/<int:model_id>/ask/", views.ask_again, name="ask-outside-model"),
    path("suggestions/outside/<int:model_id>/remove/", views.remove_outside_model, name="remove-outside-model"),
]
project_api = [
    path("outside-models/", api.OutsideModels.as_view(), name="api-outside-models"),
    path("outside-models/<int:model_id>/", api.OneOutsideModel.as_view(), name="api-outside-model"),
]
