"""Jobs and history, below a project for its leads and at the top for admins; backups, checks and undoing deletions."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import jobs
from annotator.access import Access
from annotator.actions import deleting, history
from annotator.api.base import Endpoint
from annotator.api.documents import JobProgress
from annotator.inputs.accounts import JobFilter
from annotator.jobs import overview
from annotator.models import Batch, HistoryEntry, Job, Project
from annotator.views.admin import backup_response, start_verifying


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


class Deleted(serializers.Serializer):
    deleted_at = serializers.DateTimeField()
    restorable_until = serializers.SerializerMethodField()

    def get_restorable_until(self, deleted: Project | Batch) -> datetime:
        return deleting.last_moment(deleted)


class DeletedProject(Deleted):
    slug = serializers.CharField()
    name = serializers.CharField()


class DeletedBatch(Deleted):
    number = serializers.IntegerField()
    size = serializers.IntegerField()


class Overseeing(Endpoint):
    """For one project where the address names one. Each subclass is mounted twice, by `everywhere`."""

    access = Access.LEAD

    @classmethod
    def everywhere(cls) -> type["Overseeing"]:
        return type(cls.__name__, (cls,), {"access": Access.ADMIN, "project": None})

    def job(self) -> QuerySet[Job]:
        own = overview.jobs_of(self.project)
        return own.filter(id=get_object_or_404(own, id=self.kwargs["job_id"]).id)


class Jobs(mixins.ListModelMixin, Overseeing):
    serializer_class = ListedJob
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        return overview.listed(self.project, **self.parsed(JobFilter))

    @extend_schema(parameters=[JobFilter])
    def get(self, request: Request, **address: str) -> Response:
        """Background jobs, the latest first."""
        return self.list(request)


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


class History(mixins.ListModelMixin, Overseeing):
    serializer_class = Recorded
    queryset = HistoryEntry.objects.none()

    def get_queryset(self) -> QuerySet[HistoryEntry]:
        return history.entries(self.project)

    def get(self, request: Request, **address: str) -> Response:
        """What admins and leads did, the latest first."""
        return self.list(request)


class Backup(Endpoint):
    access = Access.ADMIN

    @extend_schema(request=None, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def post(self, request: Request) -> HttpResponseBase:
        """The whole installation, as `forelabel backup` writes it."""
        return backup_response()


class Verify(Endpoint):
    access = Access.ADMIN

    @extend_schema(request=None, responses={202: JobProgress})
    def post(self, request: Request) -> Response:
        """Starts a job that checks every worksheet against its log."""
        return Response(JobProgress(start_verifying()).data, 202)


class DeleteProject(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses=DeletedProject)
    def post(self, request: Request, slug: str) -> Response:
        """It can be restored for a time, through /deleted-projects/."""
        deleting.delete_project(self.project)
        return Response(DeletedProject(self.project).data)


class DeleteBatch(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses=DeletedBatch)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """It can be restored for a time, through deleted-batches/."""
        batch = get_object_or_404(Batch.objects.of(self.project), number=number)
        deleting.delete_batches(self.project, batches=[batch])
        batch.refresh_from_db()
        return Response(DeletedBatch(batch).data)


class DeletedProjects(mixins.ListModelMixin, Endpoint):
    access = Access.SIGNED_IN
    serializer_class = DeletedProject
    queryset = Project.objects.none()

    def get_queryset(self) -> QuerySet[Project]:
        return deleting.deleted_projects(self.user)

    def get(self, request: Request) -> Response:
        """Those that you can restore."""
        return self.list(request)


class RestoreProject(Endpoint):
    access = Access.SIGNED_IN

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, name: str) -> Response:
        """`name` is its slug."""
        deleting.restore_project(get_object_or_404(deleting.deleted_projects(self.user), slug=name), self.user)
        return Response(status=204)


class DeletedBatches(mixins.ListModelMixin, Endpoint):
    access = Access.LEAD
    serializer_class = DeletedBatch
    queryset = Batch.objects.none()

    def get_queryset(self) -> QuerySet[Batch]:
        return deleting.deleted_batches(self.project)

    def get(self, request: Request, slug: str) -> Response:
        return self.list(request)


class RestoreBatch(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, number: int) -> Response:
        deleting.restore_batch(get_object_or_404(deleting.deleted_batches(self.project), number=number))
        return Response(status=204)
