from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from preannotate.models.picking import Pick
from preannotate.picking import actions, refilling
from preannotate.picking.serializers import NextBatch, Refilling
from preannotate.picking.status import picks_of, refill_status, statuses


class PickSummary(serializers.Serializer):
    id = serializers.IntegerField(source="pick.id")
    state = serializers.CharField(help_text="That of its job.")
    job = serializers.IntegerField(source="pick.job_id", allow_null=True, help_text="To cancel it, or try it again.")
    done = serializers.IntegerField(source="pick.job.done", default=0)
    total = serializers.IntegerField(source="pick.job.total", default=0)
    error = serializers.CharField(source="pick.job.error", default="")
    strategy = serializers.CharField(source="pick.strategy")
    label = serializers.CharField(source="pick.label", help_text="An id.")  # type: ignore[assignment]
    size = serializers.IntegerField(source="pick.size", help_text="As asked for.")
    is_refill = serializers.BooleanField(source="pick.is_refill")
    batches = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Their numbers, one for each import that it drew on. None once they are put back or deleted.",
    )
    chosen = serializers.IntegerField(help_text="Documents that the learner chose.")
    at_random = serializers.IntegerField()
    pool_size = serializers.IntegerField(source="pick.pool_size")
    looked_at = serializers.IntegerField(source="pick.looked_at")
    note = serializers.CharField(source="pick.note", help_text="Why it is not what was asked for.")


class PickedSummary(serializers.Serializer):
    document = serializers.IntegerField(source="document_id")
    name = serializers.CharField(source="document.name")
    at_random = serializers.BooleanField()


class RefillSummary(serializers.Serializer):
    strategy = serializers.CharField(source="refill.strategy")
    label = serializers.CharField(source="refill.label", help_text="An id.")  # type: ignore[assignment]
    size = serializers.IntegerField(source="refill.size")
    people = serializers.ListField(child=serializers.CharField())
    per_document = serializers.IntegerField(source="refill.per_document")
    ended = serializers.CharField(source="refill.ended", help_text="Why it could not go on. Empty while it runs.")


class _PickEndpoint(Endpoint):
    access, serializer_class = Access.LEAD, PickSummary

    def pick(self) -> Pick:
        return get_object_or_404(picks_of(self.project), id=self.kwargs["pick_id"])

    def answer(self, pick: Pick, status: int = 200) -> Response:
        return Response(PickSummary(statuses([pick])[0]).data, status)


class Picks(_PickEndpoint):
    @extend_schema(responses=PickSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The batches that were picked from the pool, the latest first."""
        page = statuses(self.paginate_queryset(picks_of(self.project)) or ())
        return self.get_paginated_response(PickSummary(page, many=True).data)

    @extend_schema(request=NextBatch, responses={202: PickSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Start picking the next batch from the documents that nobody has been given."""
        return self.answer(actions.ask_for_batch(self.project, **self.parsed(NextBatch)), 202)


class OnePick(_PickEndpoint):
    def get(self, request: Request, slug: str, pick_id: int) -> Response:
        """How far a pick has come, and then the batches that it made."""
        return self.answer(self.pick())


class PickedDocuments(_PickEndpoint):
    serializer_class = PickedSummary  # type: ignore[assignment]

    @extend_schema(responses=PickedSummary(many=True))
    def get(self, request: Request, slug: str, pick_id: int) -> Response:
        """A pick's documents, and which of them belong to the random share."""
        rows = self.pick().documents.select_related("document").only("pick", "at_random", "document__name")
        return self.listed(rows.order_by("document"))


class OneRefill(Endpoint):
    access, serializer_class = Access.LEAD, RefillSummary

    def get(self, request: Request, slug: str) -> Response:
        """Who is kept supplied with picked batches."""
        if status := refill_status(self.project):
            return Response(RefillSummary(status).data)
        raise Http404

    @extend_schema(request=Refilling)
    def put(self, request: Request, slug: str) -> Response:
        """Pick and assign another batch whenever one of these people is nearly done."""
        refilling.start_refilling(self.project, **self.parsed(Refilling))
        return self.get(request, slug)

    def delete(self, request: Request, slug: str) -> Response:
        """Stops supplying people with picked batches. They keep those that they have."""
        refilling.stop_refilling(self.project)
        return Response(status=204)
