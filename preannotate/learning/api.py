from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from preannotate.learning import actions
from preannotate.learning.inputs import LearnerMode, OutsideModelSettings, ReplayChoices
from preannotate.learning.status import latest_replay, outside_models_of, status_of
from preannotate.models.learning import OutsideModel


class LearnerScore(serializers.Serializer):
    documents = serializers.IntegerField()
    spans = serializers.IntegerField()
    scratch = serializers.BooleanField(help_text="Whether all of this work was done without suggestions.")
    learner_saved = serializers.FloatField(allow_null=True)
    static_saved = serializers.FloatField(allow_null=True)


class LearnerStatus(LearnerMode):
    documents = serializers.IntegerField(help_text="Learned so far.")
    in_use = serializers.BooleanField()
    busy = serializers.BooleanField()
    latest = LearnerScore(help_text="What decides whether it is in use.")
    curve = LearnerScore(many=True)
    error = serializers.CharField()
    error_at = serializers.DateTimeField(allow_null=True)


class Replay(serializers.Serializer):
    state = serializers.CharField()
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    error = serializers.CharField()
    result = serializers.JSONField(allow_null=True, help_text="Under `methods`, what `replay --json` prints for each.")


class ShownOutsideModel(OutsideModelSettings):
    id = serializers.IntegerField(read_only=True)
    has_key = serializers.BooleanField(read_only=True)
    unmapped = serializers.ListField(child=serializers.CharField(), read_only=True)
    busy = serializers.BooleanField(read_only=True)
    answered = serializers.IntegerField(read_only=True)
    refused = serializers.IntegerField(read_only=True)
    refusal = serializers.CharField(read_only=True)
    error = serializers.CharField(read_only=True)


class LearnerView(Endpoint):
    access, serializer_class = Access.LEAD, LearnerStatus

    def get(self, request: Request, slug: str) -> Response:
        """The learner's curve, and whether it is in use."""
        return Response(LearnerStatus(status_of(self.project)).data)

    @extend_schema(request=LearnerMode)
    def put(self, request: Request, slug: str) -> Response:
        """Turn it on or off, or freeze it."""
        actions.set_mode(self.project, **self.parsed(LearnerMode))
        return self.get(request, slug)


class AfreshView(Endpoint):
    access, serializer_class = Access.LEAD, LearnerStatus

    @extend_schema(request=None, responses={202: LearnerStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Forget everything, and go over the finished work again."""
        actions.learn_afresh(self.project)
        return Response(LearnerStatus(status_of(self.project)).data, status=202)


class ReplayView(Endpoint):
    access, serializer_class = Access.LEAD, Replay

    def get(self, request: Request, slug: str) -> Response:
        """The latest replay."""
        if job := latest_replay(self.project):
            return Response(Replay(job).data)
        raise Http404

    @extend_schema(request=ReplayChoices, responses={202: Replay})
    def post(self, request: Request, slug: str) -> Response:
        """Start working out what today's pipeline would have saved on the finished work."""
        return Response(Replay(actions.start_replay(self.project, **self.parsed(ReplayChoices))).data, status=202)


class OutsideModelsView(mixins.ListModelMixin, Endpoint):
    access, serializer_class, queryset = Access.ADMIN, ShownOutsideModel, OutsideModel.objects.none()

    def get_queryset(self) -> QuerySet[OutsideModel]:
        return outside_models_of(self.project)

    def get(self, request: Request, slug: str) -> Response:
        return self.list(request)

    @extend_schema(responses={201: ShownOutsideModel})
    def post(self, request: Request, slug: str) -> Response:
        model = actions.save_outside_model(self.project, **self.parsed(OutsideModelSettings))
        return Response(ShownOutsideModel(self.get_queryset().get(id=model.id)).data, status=201)


class OutsideModelView(Endpoint):
    access, serializer_class = Access.ADMIN, ShownOutsideModel

    def get_object(self) -> OutsideModel:
        return get_object_or_404(outside_models_of(self.project), id=self.kwargs["model_id"])

    def get(self, request: Request, slug: str, model_id: int) -> Response:
        return Response(ShownOutsideModel(self.get_object()).data)

    def patch(self, request: Request, slug: str, model_id: int) -> Response:
        """Change it. Even with no change, it is asked about the documents that it has not answered."""
        changes = self.parsed(OutsideModelSettings, partial=True)
        actions.save_outside_model(self.project, self.get_object(), **changes)
        return self.get(request, slug, model_id)

    def delete(self, request: Request, slug: str, model_id: int) -> Response:
        actions.remove_outside_model(self.get_object())
        return Response(status=204)
