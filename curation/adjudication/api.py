"""The lead's routes for adjudication. Adjudicators work through their assignment's `sync` route instead."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.batches import AssignmentSummary
from annotator.api.serializers import JobProgress
from curation import overview
from curation.adjudication import adjudicating, job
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


class AdjudicationRequest(NewAdjudication):
    background = serializers.BooleanField(default=False, help_text="Answers at once, with the job that will do it.")


class Adjudications(Endpoint):
    access = Access.LEAD

    @extend_schema(responses=PanelSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The adjudications that were handed out, each with its batch and its adjudicators' progress."""
        rows = overview.with_shares(self.project, list(self.paginate_queryset(overview.panels(self.project)) or []))
        return self.get_paginated_response(PanelSummary(rows, many=True).data)

    @extend_schema(request=AdjudicationRequest, responses={201: HandedOut, 202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Hands documents to one or two adjudicators, who work on them through their assignments' `sync` route."""
        given = self.parsed(AdjudicationRequest)
        if given.pop("background"):
            return Response(JobProgress(job.queue(self.project, **given)).data, 202)
        return Response(HandedOut(adjudicating.start_adjudication(self.project, **given)).data, 201)


class AdjudicationJob(Endpoint):
    access = Access.LEAD
    serializer_class = JobProgress

    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """How far a hand-out in the background has come. Its result is what the request would have answered."""
        return Response(JobProgress(get_object_or_404(job.jobs_of(self.project), id=job_id)).data)
