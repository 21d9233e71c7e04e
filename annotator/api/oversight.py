"""Jobs and history, below a project for its leads and at the top for admins."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import job_control
from annotator.api.base import Endpoint
from annotator.api.serializers import JobProgress
from annotator.history.reading import Line, rows_of
from annotator.jobs import overview
from annotator.models import Job, Via
from annotator.serializers.oversight import JobFilter


class ListedJob(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug", allow_null=True)
    batch = serializers.IntegerField(source="batch.number", allow_null=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "project", "batch", "state", "done", "total", "error", "created_at", "finished_at"]


class Recorded(serializers.Serializer):
    at = serializers.DateTimeField(source="row.at")
    user = serializers.CharField(
        source="row.user.username", allow_null=True, help_text="Their name today. Null: a command, or housekeeping."
    )
    project_name = serializers.CharField(source="row.project_name")
    sentence = serializers.CharField(help_text="As the page says it, with the names of the time.")
    action = serializers.CharField(help_text="The sentence without its subject.")
    details = serializers.CharField(source="row.details", help_text="Only in entries of releases up to 0.2.")
    kind = serializers.CharField(source="row.kind", help_text="Such as `label-merged`. Empty for releases up to 0.2.")
    data = serializers.DictField(source="row.data", help_text="Each kind has its own fields.")  # type: ignore[assignment]
    via = serializers.ChoiceField(Via.values, source="row.via", allow_blank=True)


class Overseeing(Endpoint):
    access = Access.LEAD

    @classmethod
    def everywhere(cls) -> type["Overseeing"]:
        """The same route for the whole installation, and so for admins."""
        return type(cls.__name__, (cls,), {"access": Access.ADMIN, "project": None})

    def job(self) -> QuerySet[Job]:
        return overview.jobs_named(self.project, self.kwargs["job_id"])


class Jobs(Overseeing):
    serializer_class = ListedJob

    @extend_schema(parameters=[JobFilter], responses=ListedJob(many=True))
    def get(self, request: Request, **address: str) -> Response:
        """Background jobs, the latest first."""
        return self.listed(overview.listed(self.project, **self.parsed(JobFilter)))


class OneJob(Overseeing):
    @extend_schema(responses=JobProgress)
    def get(self, request: Request, **address: str) -> Response:
        """A job's state and progress. Read it until `state` is `done`, `failed` or `cancelled`."""
        return Response(JobProgress(self.job().get()).data)


class CancelJob(Overseeing):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **address: str) -> Response:
        """Stops a job that is queued or running. One that has ended stays as it is."""
        job_control.cancel(self.job())
        return Response(status=204)


class RetryJob(Overseeing):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **address: str) -> Response:
        """Queues a job again that has failed or was cancelled."""
        job_control.retry(self.job())
        return Response(status=204)


class History(Overseeing):
    serializer_class = Recorded

    @extend_schema(responses=Recorded(many=True))
    def get(self, request: Request, **address: str) -> Response:
        """What admins and leads did, the latest first."""
        lines = [Line.of(row) for row in self.paginate_queryset(rows_of(self.project)) or []]
        return self.get_paginated_response(Recorded(lines, many=True).data)
