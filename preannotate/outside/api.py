from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.serializers.versions import BasedOn
from preannotate.models.learning import OutsideModel
from preannotate.outside import actions
from preannotate.outside.serializers import OutsideModelSettings
from preannotate.queries.outside_models import outside_models_of, settings_of


class ShownOutsideModel(OutsideModelSettings):
    id = serializers.IntegerField(read_only=True)
    has_key = serializers.BooleanField(read_only=True)
    unmapped = serializers.ListField(child=serializers.CharField(), read_only=True)
    busy = serializers.BooleanField(read_only=True)
    answered = serializers.IntegerField(read_only=True)
    refused = serializers.IntegerField(read_only=True)
    refusal = serializers.CharField(read_only=True)
    error = serializers.CharField(read_only=True)
    version = serializers.SerializerMethodField()

    def get_version(self, model: OutsideModel) -> str:
        return version_of(settings_of(model))


class OutsideModelChange(OutsideModelSettings, BasedOn):
    pass


class OutsideModels(Endpoint):
    access, serializer_class = Access.ADMIN, ShownOutsideModel

    @extend_schema(responses=ShownOutsideModel(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The outside models that suggest for this project, with how far each has come. Keys are never shown."""
        return self.listed(outside_models_of(self.project))

    @extend_schema(responses={201: ShownOutsideModel})
    def post(self, request: Request, slug: str) -> Response:
        """Connects a spaCy pipeline or a service. Jobs then send it each document that no browser has fetched."""
        model = actions.save_outside_model(self.project, **self.parsed(OutsideModelSettings))
        return Response(ShownOutsideModel(outside_models_of(self.project).get(id=model.id)).data, status=201)


class OneOutsideModel(Endpoint):
    access, serializer_class = Access.ADMIN, ShownOutsideModel

    def get_object(self) -> OutsideModel:
        return get_object_or_404(outside_models_of(self.project), id=self.kwargs["model_id"])

    def get(self, request: Request, slug: str, model_id: int) -> Response:
        """One outside model: its settings, how many documents it has answered or refused, and any `error`."""
        return Response(ShownOutsideModel(self.get_object()).data)

    @extend_schema(request=OutsideModelChange)
    def patch(self, request: Request, slug: str, model_id: int) -> Response:
        """Changes an outside model. Even with no change, it is asked about the documents that it has not answered."""
        changes, model = self.parsed(OutsideModelSettings, partial=True), self.get_object()
        with self.writing(actions.versioned_settings(model)):
            actions.save_outside_model(self.project, model, **changes)
        return self.get(request, slug, model_id)

    def delete(self, request: Request, slug: str, model_id: int) -> Response:
        """Disconnects an outside model. Documents not yet sent to a browser lose its suggestions."""
        actions.remove_outside_model(self.get_object())
        return Response(status=204)
