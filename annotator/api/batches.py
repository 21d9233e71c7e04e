"""Batches and their progress, and assigning them to people."""

from typing import Any, ClassVar

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import assigning, job_control, regrouping
from annotator.actions.reassigning import reassign
from annotator.actions.rounds import reopen
from annotator.api.base import Endpoint
from annotator.jobs.overview import jobs_named
from annotator.models import Assignment, Batch, JobState
from annotator.queries import progress
from annotator.serializers.assigning import NewAssignments, NewRound, Reassignment


class AssignmentSummary(serializers.Serializer):
    id = serializers.IntegerField(source="assignment.id")
    batch = serializers.IntegerField(source="assignment.batch.number")
    annotator = serializers.CharField(source="assignment.user.username")
    round = serializers.IntegerField(source="assignment.round")
    purpose = serializers.CharField(source="assignment.purpose")
    condition = serializers.CharField(source="assignment.condition")
    note = serializers.CharField(source="assignment.note")
    finished = serializers.IntegerField()
    skipped = serializers.IntegerField()
    left = serializers.IntegerField()


class BatchSummary(serializers.Serializer):
    number = serializers.IntegerField(source="batch.number")
    size = serializers.IntegerField(source="batch.size")
    round = serializers.IntegerField(source="batch.round")
    suggesting = serializers.ChoiceField(JobState.values, help_text="The state of its pre-annotation.")
    pre_annotated = serializers.IntegerField()
    has_imported_spans = serializers.BooleanField(help_text="If so, it gets a control share only if you ask for one.")
    error = serializers.CharField()
    assignments = AssignmentSummary(source="shares", many=True)


def _summaries(assignments: list[Assignment]) -> Any:
    shares = progress.of_assignments(Assignment.objects.filter(id__in=[assignment.id for assignment in assignments]))
    return AssignmentSummary(shares, many=True).data


class _BatchEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = BatchSummary

    def batch(self) -> Batch:
        return get_object_or_404(Batch.objects.of(self.project), number=self.kwargs["number"])


class Batches(_BatchEndpoint):
    @extend_schema(responses=BatchSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The batches by number, each with the state of its pre-annotation and everyone's progress on it."""
        shown = self.paginate_queryset(Batch.objects.of(self.project).order_by("number")) or []
        return self.get_paginated_response(BatchSummary(progress.of_batches(shown), many=True).data)


class OneBatch(_BatchEndpoint):
    def get(self, request: Request, slug: str, number: int) -> Response:
        """One batch and everyone's progress on it. Its suggestions are ready once `suggesting` is `done`."""
        return Response(BatchSummary(progress.of_batches([self.batch()])[0]).data)


class CancelBatch(_BatchEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Stops the batch's pre-annotation."""
        job_control.cancel(jobs_named(self.project, number=number))
        return Response(BatchSummary(progress.of_batches([self.batch()])[0]).data)


class RetryBatch(_BatchEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Starts again the batch's pre-annotation that failed or was cancelled."""
        job_control.retry(jobs_named(self.project, number=number))
        return Response(BatchSummary(progress.of_batches([self.batch()])[0]).data)


class PutBack(_BatchEndpoint):
    COUNTS: ClassVar[dict[str, serializers.Field]] = {
        "documents": serializers.IntegerField(),
        "staying": serializers.IntegerField(),
    }

    @extend_schema(request=None, responses=inline_serializer("PutBack", COUNTS))
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Returns the documents of a batch that was picked, or made from a search, to those that they came from."""
        moved = regrouping.put_back(self.project, self.batch())
        return Response({"documents": moved.documents, "staying": moved.staying})


class Rounds(_BatchEndpoint):
    pagination_class = None

    @extend_schema(request=NewRound, responses={201: AssignmentSummary(many=True)})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Starts another round, in which everyone goes over what they finished."""
        return Response(_summaries(reopen(self.project, self.batch(), **self.parsed(NewRound))), 201)


class Assignments(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = AssignmentSummary

    @extend_schema(responses=AssignmentSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Your own queue. A lead finds everyone's assignments in the batches."""
        own = Assignment.objects.of(self.project).filter(user=self.user).order_by("batch__number", "round", "id")
        return self.get_paginated_response(_summaries(list(self.paginate_queryset(own) or [])))

    @extend_schema(
        request=NewAssignments, responses={201: inline_serializer("Assigned", {"made": AssignmentSummary(many=True)})}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Shares batches evenly among people. Assigning again only tops documents up to the number that you ask for."""
        return Response({"made": _summaries(assigning.assign(self.project, **self.parsed(NewAssignments)))}, 201)


class Reassign(Endpoint):
    access = Access.LEAD

    @extend_schema(request=Reassignment, responses=inline_serializer("Moved", {"moved": serializers.IntegerField()}))
    def post(self, request: Request, slug: str, assignment_id: int) -> Response:
        """Gives the unfinished labelling or adjudication to other people. Finished work stays with its author."""
        assignment = get_object_or_404(Assignment.objects.of(self.project), id=assignment_id)
        return Response({"moved": reassign(self.project, assignment, **self.parsed(Reassignment))})
