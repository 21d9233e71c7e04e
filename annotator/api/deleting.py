"""Deleting projects and batches, and undoing that."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import deleting
from annotator.api.base import Endpoint
from annotator.models import Batch, Project
from annotator.queries.deleted import deleted_batches, deleted_projects, last_moment


class Deleted(serializers.Serializer):
    deleted_at = serializers.DateTimeField()
    restorable_until = serializers.SerializerMethodField()

    def get_restorable_until(self, deleted: Project | Batch) -> datetime:
        return last_moment(deleted)


class DeletedProject(Deleted):
    slug = serializers.CharField()
    name = serializers.CharField()


class DeletedBatch(Deleted):
    number = serializers.IntegerField()
    size = serializers.IntegerField()


class Restored(serializers.Serializer):
    notices = serializers.ListField(child=serializers.CharField())


class DeleteProject(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses=DeletedProject)
    def post(self, request: Request, slug: str) -> Response:
        """Deletes the project for everyone. Until `restorable_until`, `/deleted-projects/` can bring it back."""
        deleting.delete_project(self.project)
        return Response(DeletedProject(self.project).data)


class DeleteBatch(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses=DeletedBatch)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Deletes a batch with the work on it. Until `restorable_until`, `deleted-batches/` can bring it back."""
        batch = get_object_or_404(Batch.objects.of(self.project), number=number)
        deleting.delete_batches(self.project, batches=[batch])
        batch.refresh_from_db()
        return Response(DeletedBatch(batch).data)


class DeletedProjects(Endpoint):
    access = Access.SIGNED_IN
    serializer_class = DeletedProject

    @extend_schema(responses=DeletedProject(many=True))
    def get(self, request: Request) -> Response:
        """The deleted projects that you can still restore."""
        return self.listed(deleted_projects(self.user))


class RestoreProject(Endpoint):
    access = Access.SIGNED_IN

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, name: str) -> Response:
        """Brings back one of the deleted projects that you can restore. `name` is its slug."""
        deleting.restore_project(get_object_or_404(deleted_projects(self.user), slug=name))
        return Response(status=204)


class DeletedBatches(Endpoint):
    access = Access.LEAD
    serializer_class = DeletedBatch

    @extend_schema(responses=DeletedBatch(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The deleted batches that can still be restored, each with the last moment for that."""
        return self.listed(deleted_batches(self.project))


class RestoreBatch(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses={200: Restored, 204: None})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Brings back a deleted batch. The answer is 204, or 200 with `notices` if documents had to get longer ids."""
        notices = deleting.restore_batch(get_object_or_404(deleted_batches(self.project), number=number))
        return Response({"notices": notices.lines()}) if notices.counts else Response(status=204)
