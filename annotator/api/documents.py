"""Searching a project's documents."""

from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.formats.writing.relations import links_of
from annotator.models import StoredDocument
from annotator.queries.finding import as_seen_by, find_documents
from annotator.serializers.files import DocumentSearch


class DocumentSummary(serializers.ModelSerializer):
    batch = serializers.IntegerField(source="batch.number")
    meta = serializers.DictField()
    suggestions = serializers.SerializerMethodField(help_text="Spans as in the native file; null until pre-annotated.")
    suggested_relations = serializers.SerializerMethodField(
        help_text="An end is an index in `suggestions`, or a concept."
    )
    suggested_categories = serializers.SerializerMethodField()
    yet_to_label = serializers.BooleanField(help_text="If you have yet to label it, its suggestions are null for you.")

    class Meta:
        model = StoredDocument
        fields = (
            *("id", "name", "batch", "position", "text", "meta"),
            *(
                "suggestions",
                "suggested_relations",
                "suggested_categories",
                "yet_to_label",
                "pipeline_version",
                "frozen",
            ),
        )

    def to_representation(self, document: Any) -> dict[str, Any]:
        """Three fields tell of the suggestions, which get their names once."""
        document.suggested = None
        if not document.yet_to_label and document.suggestions is not None:
            document.suggested = document.as_document(self.context["project"].scheme.named(document.suggestions))
        return super().to_representation(document)

    @extend_schema_field(serializers.ListField(child=serializers.DictField(), allow_null=True))
    def get_suggestions(self, document: Any) -> Any:
        return document.suggested and msgspec.to_builtins(document.suggested.spans)

    @extend_schema_field(serializers.ListField(child=serializers.DictField(), allow_null=True))
    def get_suggested_relations(self, document: Any) -> Any:
        return document.suggested and msgspec.to_builtins(links_of(document.suggested))

    @extend_schema_field(serializers.ListField(child=serializers.DictField(), allow_null=True))
    def get_suggested_categories(self, document: Any) -> Any:
        return document.suggested and msgspec.to_builtins(document.suggested.categories)


class Documents(Endpoint):
    access = Access.LEAD
    serializer_class = DocumentSummary

    @extend_schema(parameters=[DocumentSearch], responses=DocumentSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The documents in order, with their suggestions. `q` finds words in any letter case, or a document's id."""
        found = find_documents(self.project, **self.parsed(DocumentSearch)).prefetch_related("batch")
        return self.listed(as_seen_by(self.project, self.user, found))
