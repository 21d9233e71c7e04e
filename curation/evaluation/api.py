"""The routes that score the learner on another corpus."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.serializers import FILE
from annotator.models import Job
from curation.evaluation import actions
from curation.evaluation.serializers import NewEvaluation


class EvaluationSummary(serializers.ModelSerializer):
    name = serializers.CharField(source="payload.name", help_text="Of the test corpus.")
    result = serializers.JSONField(
        allow_null=True, help_text="Under `scores`, what `forelabel evaluate --json` prints."
    )

    class Meta:
        model = Job
        fields = ["id", "name", "state", "done", "total", "error", "result"]


class _EvaluationEndpoint(Endpoint):
    access, serializer_class = Access.LEAD, EvaluationSummary


class Evaluations(_EvaluationEndpoint):
    @extend_schema(responses=EvaluationSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The tests on other corpora, the latest first."""
        return self.listed(actions.evaluations_of(self.project))

    @extend_schema(request={"multipart/form-data": NewEvaluation}, responses={202: EvaluationSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Trains the learner on a release or on the finished work, and scores it on the uploaded corpus."""
        return Response(
            EvaluationSummary(actions.start_evaluation(self.project, **self.parsed(NewEvaluation))).data, 202
        )


class OneEvaluation(_EvaluationEndpoint):
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """How far a test on another corpus has come, and then its scores."""
        return Response(EvaluationSummary(get_object_or_404(actions.evaluations_of(self.project), id=job_id)).data)

    def delete(self, request: Request, slug: str, job_id: int) -> Response:
        """Deletes a test, with the uploaded corpus and the predictions."""
        actions.delete_evaluation(get_object_or_404(actions.evaluations_of(self.project), id=job_id))
        return Response(status=204)


class Predictions(_EvaluationEndpoint):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, job_id: int) -> HttpResponseBase:
        """The test corpus as the learner tagged it, in JSON Lines."""
        return actions.predictions_file(self.project, job_id)
