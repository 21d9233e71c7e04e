"""Jobs and history, below a project for its leads and at the top for admins."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import jobs
from annotator.access import Access
from annotator.actions import history
from annotator.api.base import Endpoint
from annotator.api.serializers import JobProgress
from annotator.jobs import overview
from annotator.models import HistoryEntry, Job
from annotator.serializers.oversight import JobFilter


class ListedJob(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug", allow_null=True)
    batch = serializers.IntegerField(source="batch.number", allow_null=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "project", "batch", "state", "done", "total", "error", "created_at", "finished_at"]


class Recorded(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username", allow_null=True, help_text="Null: a command, or housekeeping.")

    class Meta:
        model = HistoryEntry
        fields = ["at", "user", "project_name", "action", "details"]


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
        return Response(JobProgress(self.job().get()).data)


class CancelJob(Overseeing):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **address: str) -> Response:
        jobs.cancel(self.job())
        return Response(status=204)


class RetryJob(Overseeing):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **address: str) -> Response:
        """Queues a job again that has failed or was cancelled."""
        jobs.retry(self.job())
        return Response(status=204)


class History(Overseeing):
    serializer_class = Recorded

    @extend_schema(responses=Recorded(many=True))
    def get(self, request: Request, **address: str) -> Response:
        """What admins and leads did, the latest first."""
        return self.listed(history.entries(self.project))
