"""The lead's routes for adjudication. Adjudicators work through their assignment's `sync` route instead."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.batches import AssignmentSummary
from curation import overview
from curation.adjudication import adjudicating
from curation.adjudication.serializers import NewAdjudication


class PanelSummary(serializers.Serializer):
    batch = serializers.IntegerField(source="panel.batch.number")
    round = serializers.IntegerField(source="panel.round")
    blind = serializers.BooleanField(source="panel.blind")
    assignments = AssignmentSummary(source="shares", many=True)


class HandedOut(serializers.Serializer):
    documents = serializers.IntegerField()
    unanimous = serializers.IntegerField(help_text="These needed no adjudicator, and went straight into the gold.")
    in_progress = serializers.IntegerField(help_text="Left for later, since someone has yet to label them.")


class Adjudications(Endpoint):
    access = Access.LEAD

    @extend_schema(responses=PanelSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The adjudications that were handed out, each with its batch and its adjudicators' progress."""
        rows = overview.with_shares(self.project, list(self.paginate_queryset(overview.panels(self.project)) or []))
        return self.get_paginated_response(PanelSummary(rows, many=True).data)

    @extend_schema(request=NewAdjudication, responses={201: HandedOut})
    def post(self, request: Request, slug: str) -> Response:
        """Hands documents to one or two adjudicators, who work on them through their assignments' `sync` route."""
        handed = adjudicating.start_adjudication(self.project, **self.parsed(NewAdjudication))
        return Response(HandedOut(handed).data, 201)
