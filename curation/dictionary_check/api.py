"""The routes for dictionary precision, and for the review of missed phrases."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.serializers import JobProgress
from curation.dictionary_check import checking, reviewing
from curation.dictionary_check.serializers import MissSearch, NewReview
from curation.models import MissedPhrase


class CheckState(serializers.Serializer):
    job = JobProgress(allow_null=True, help_text="Null unless a computation is under way or has failed.")
    computed_at = serializers.DateTimeField(allow_null=True)


class DictionaryCheck(Endpoint):
    access = Access.LEAD
    serializer_class = CheckState

    def get(self, request: Request, slug: str) -> Response:
        """When dictionary precision was last computed. The tables are among the project's figures."""
        return Response(CheckState(checking.state_of_check(self.project)).data)

    @extend_schema(request=None, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Computes dictionary precision, and lists the misses."""
        return Response(JobProgress(checking.start_check(self.project)).data, 202)


class MissSummary(serializers.ModelSerializer):
    label = serializers.SerializerMethodField()  # type: ignore[assignment]
    documents = serializers.SerializerMethodField(help_text="The ids of a few that have it.")
    verdict = serializers.CharField()
    reviewer = serializers.StringRelatedField(allow_null=True)  # type: ignore[var-annotated]

    class Meta:
        model = MissedPhrase
        fields = ["id", "label", "phrase", "spans", "documents", "by_rule", "proposal", "verdict", "term", "reviewer"]

    def get_label(self, miss: MissedPhrase) -> str:
        return self.context["project"].scheme.by_reference[miss.label].name

    def get_documents(self, miss: MissedPhrase) -> list[int]:
        return [example["document"] for example in miss.examples]


class Misses(Endpoint):
    access = Access.LEAD
    serializer_class = MissSummary

    @extend_schema(parameters=[MissSearch], responses=MissSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The labelled phrases that the last dictionary check found in no dictionary, each with any verdict."""
        return self.listed(reviewing.misses(self.project, self.user, **self.parsed(MissSearch)))

    @extend_schema(request=NewReview, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Gives phrases a verdict, and computes dictionary precision again."""
        job = reviewing.review(self.project, self.user, **self.parsed(NewReview))
        return Response(JobProgress(job).data, 202)
