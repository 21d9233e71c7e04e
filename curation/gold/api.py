"""The routes that list the gold and build it by rule."""

from typing import Any

import msgspec
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.serializers import JobProgress
from annotator.formats.writing.relations import links_of
from annotator.models import Gold, StoredDocument
from annotator.text import Annotations
from annotator.text.annotations import LAYERS
from curation import overview
from curation.gold import by_adjudicators, by_rule
from curation.gold.serializers import GoldSearch, KeptDecisions, NewBuild

STANDING = (
    *Gold.Origin.values,
    *("settled", "outdated", "outdated_adjudicated", "without_gold", "in_adjudication", "in_consensus"),
)


class Standing(Endpoint):
    access = Access.LEAD

    @extend_schema(responses=inline_serializer("GoldStanding", {name: serializers.IntegerField() for name in STANDING}))
    def get(self, request: Request, slug: str) -> Response:
        """How many documents have gold of each origin, and how many wait for it."""
        return Response(overview.standing(self.project))


class GoldDocument(serializers.ModelSerializer):
    batch = serializers.IntegerField(source="batch.number")
    origin = serializers.CharField(source="gold.origin")
    note = serializers.CharField(source="gold.note", help_text="The rule and its settings, or the adjudicators' note.")
    current = serializers.BooleanField(source="gold.is_current", help_text="False if the work has changed since.")
    reopened = serializers.CharField(source="gold.reopened", help_text="Why adjudicated gold is undecided again.")
    spans = serializers.SerializerMethodField(help_text="As in the native file, each with its `reason`.")
    relations = serializers.SerializerMethodField(help_text="An end is an index into `spans`, or a concept id.")
    categories = serializers.SerializerMethodField(help_text="Each with its `label` and `reason`.")

    class Meta:
        model = StoredDocument
        fields = ["id", "name", "batch", "text", "origin", "note", "current", "reopened", *LAYERS.values()]

    @extend_schema_field(serializers.ListField(child=serializers.DictField()))
    def get_spans(self, document: StoredDocument) -> Any:
        return msgspec.to_builtins(self._named(document).spans)

    @extend_schema_field(serializers.ListField(child=serializers.DictField()))
    def get_relations(self, document: StoredDocument) -> Any:
        return msgspec.to_builtins(links_of(document.as_document(self._named(document))))

    @extend_schema_field(serializers.ListField(child=serializers.DictField()))
    def get_categories(self, document: StoredDocument) -> Any:
        return msgspec.to_builtins(self._named(document).categories)

    def _named(self, document: StoredDocument) -> Annotations:
        return self.context["project"].scheme.named(document.gold.annotations)


class GoldDocuments(Endpoint):
    access = Access.LEAD
    serializer_class = GoldDocument

    @extend_schema(parameters=[GoldSearch], responses=GoldDocument(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The documents that have gold, with its annotations, its origin, and whether it is still `current`."""
        return self.listed(overview.gold_documents(self.project, self.user, **self.parsed(GoldSearch)))

    @extend_schema(
        request=KeptDecisions,
        responses=inline_serializer("DecisionsKept", {"kept": serializers.IntegerField()}),
    )
    def post(self, request: Request, slug: str) -> Response:
        """Keeps what was adjudicated for these documents, although their work has changed since."""
        return Response({"kept": by_adjudicators.keep_decisions(self.project, **self.parsed(KeptDecisions))})


class Builds(Endpoint):
    access = Access.LEAD

    @extend_schema(request=NewBuild, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Previews gold by rule or, with `preview` false, stores it. The job's result counts by label and reason."""
        return Response(JobProgress(by_rule.start_build(self.project, **self.parsed(NewBuild))).data, 202)


class OneBuild(Endpoint):
    access = Access.LEAD
    serializer_class = JobProgress

    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """How far a build or its preview has come. Once it is done, its result counts by label and reason."""
        return Response(JobProgress(get_object_or_404(by_rule.builds(self.project), id=job_id)).data)
