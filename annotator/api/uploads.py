"""Previewing and importing files, and undoing an import."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import uploads
from annotator.actions.importing import undoing
from annotator.api.base import Endpoint
from annotator.api.serializers import JobProgress
from annotator.models import Upload
from annotator.queries.deleted import restorable_until
from annotator.serializers.files import NewUpload, UploadStep


class UploadSummary(serializers.ModelSerializer):
    job = JobProgress(allow_null=True)
    options = serializers.DictField()
    preview = serializers.JSONField(allow_null=True)
    outcome = serializers.SerializerMethodField(help_text="Null until it has been imported.")
    restorable_until = serializers.SerializerMethodField(help_text="Null unless it has been undone.")
    busy = serializers.BooleanField(source="is_busy", help_text="Its annotations are being stored, or taken off.")

    class Meta:
        model = Upload
        fields = ["id", "name", "job", "options", "preview", "outcome", "undone_at", "restorable_until", "busy"]

    def get_restorable_until(self, upload: Upload) -> datetime | None:
        return restorable_until(upload)

    def get_outcome(self, upload: Upload) -> dict[str, Any] | None:
        return upload.outcome if upload.is_imported else None


class Uploads(Endpoint):
    access = Access.LEAD
    parser_classes = [parsers.MultiPartParser]
    serializer_class = UploadSummary

    @extend_schema(responses=UploadSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's uploads, the latest first, with those that were imported by command."""
        return self.listed(self.project.uploads.select_related("job").order_by("-id"))

    @extend_schema(request=NewUpload, responses={202: UploadSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Imports files as a job, or only previews them. Read the upload until its job has ended."""
        return Response(UploadSummary(uploads.receive(self.project, self.user, **self.parsed(NewUpload))).data, 202)


class UploadEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = UploadSummary

    def upload(self) -> Upload:
        return get_object_or_404(self.project.uploads.select_related("job"), id=self.kwargs["upload_id"])


class OneUpload(UploadEndpoint):
    def get(self, request: Request, slug: str, upload_id: int) -> Response:
        """One upload. Once its `job` is done, it has the `preview` or the import's `outcome`."""
        return Response(UploadSummary(self.upload()).data)

    @extend_schema(request=UploadStep, responses={202: UploadSummary})
    def put(self, request: Request, slug: str, upload_id: int) -> Response:
        """Imports a previewed upload, or previews it again with other options."""
        return Response(UploadSummary(uploads.process(self.upload(), **self.parsed(UploadStep))).data, 202)

    def delete(self, request: Request, slug: str, upload_id: int) -> Response:
        """Discards an upload that has not been imported."""
        uploads.discard(self.upload())
        return Response(status=204)


class UndoImport(UploadEndpoint):
    @extend_schema(request=None, responses={202: UploadSummary})
    def post(self, request: Request, slug: str, upload_id: int) -> Response:
        """Takes back what it stored, and puts back what it replaced. Read the upload until it is no longer `busy`."""
        return Response(UploadSummary(undoing.undo_import(self.upload())).data, 202)


class RestoreImport(UploadEndpoint):
    @extend_schema(request=None, responses={202: UploadSummary})
    def post(self, request: Request, slug: str, upload_id: int) -> Response:
        """Brings back an import that was undone. Read the upload until it is no longer `busy`."""
        return Response(UploadSummary(undoing.restore_import(self.upload())).data, 202)
