import json
from tempfile import TemporaryFile
from typing import Any

import msgspec
from django.http import FileResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import exporting, uploads
from annotator.actions.finding import find_documents
from annotator.api.base import Endpoint
from annotator.errors import InputError
from annotator.inputs.files import DocumentSearch, ExportChoices, NewUpload, UploadStep
from annotator.models import Job, StoredDocument, Upload
from annotator.views.exports import exported_file

FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class DocumentSummary(serializers.ModelSerializer):
    batch = serializers.IntegerField(source="batch.number")
    meta = serializers.DictField()
    suggestions = serializers.SerializerMethodField(help_text="Spans as in the native file; null until pre-annotated.")

    class Meta:
        model = StoredDocument
        fields = ["id", "name", "batch", "position", "text", "meta", "suggestions", "pipeline_version", "frozen"]

    @extend_schema_field(serializers.ListField(child=serializers.DictField(), allow_null=True))
    def get_suggestions(self, document: StoredDocument) -> Any:
        spans = document.suggestions
        return spans and msgspec.to_builtins(self.context["project"].scheme.named(spans))


class JobProgress(serializers.ModelSerializer):
    result = serializers.JSONField(allow_null=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "done", "total", "error", "result"]


class UploadSummary(serializers.ModelSerializer):
    job = JobProgress(allow_null=True)
    options = serializers.DictField()
    preview = serializers.JSONField(allow_null=True)
    outcome = serializers.SerializerMethodField(help_text="Null until it has been imported.")

    class Meta:
        model = Upload
        fields = ["id", "name", "job", "options", "preview", "outcome"]

    def get_outcome(self, upload: Upload) -> dict[str, Any] | None:
        return upload.outcome if upload.is_imported else None


class Documents(Endpoint):
    access = Access.LEAD
    serializer_class = DocumentSummary

    @extend_schema(parameters=[DocumentSearch], responses=DocumentSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        found = find_documents(self.project, **self.parsed(DocumentSearch)).prefetch_related("batch")
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(found), many=True).data)


class Uploads(Endpoint):
    access = Access.LEAD
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=NewUpload, responses={202: UploadSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Imports files as a job, or only previews them. Read the upload until its job has ended."""
        return Response(UploadSummary(uploads.receive(self.project, self.user, **self.parsed(NewUpload))).data, 202)


class OneUpload(Endpoint):
    access = Access.LEAD
    serializer_class = UploadSummary

    def upload(self) -> Upload:
        return get_object_or_404(self.project.uploads.select_related("job"), id=self.kwargs["upload_id"])

    def get(self, request: Request, slug: str, upload_id: int) -> Response:
        return Response(UploadSummary(self.upload()).data)

    @extend_schema(request=UploadStep, responses={202: UploadSummary})
    def put(self, request: Request, slug: str, upload_id: int) -> Response:
        """Imports a previewed upload, or previews it again with other options."""
        return Response(UploadSummary(uploads.process(self.upload(), **self.parsed(UploadStep))).data, 202)

    def delete(self, request: Request, slug: str, upload_id: int) -> Response:
        """Discards an upload that has not been imported."""
        uploads.discard(self.upload())
        return Response(status=204)


class ExportNow(Endpoint):
    access = Access.LEAD

    @extend_schema(parameters=[ExportChoices], responses=FILE)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The file at once. The header Forelabel-Notices lists, in JSON, what the format could not carry."""
        options = exporting.ExportOptions(viewer=self.user.id, **self.parsed(ExportChoices))
        export = exporting.Export(self.project, options)
        if export.needs_worker:
            raise InputError("Only workers load spaCy. Post the same choices to exports/.", field="to")
        draft = TemporaryFile()  # noqa: SIM115 (the response closes it)
        export.write(draft)
        draft.seek(0)
        headers = {"Forelabel-Notices": json.dumps(export.notices.lines())}
        return FileResponse(
            draft,
            content_type="application/octet-stream",
            as_attachment=True,
            filename=export.file_name,
            headers=headers,
        )


class Exports(Endpoint):
    access = Access.LEAD

    @extend_schema(request=ExportChoices, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Writes the file as a job, which suits large projects."""
        job = exporting.start_export(self.project, viewer=self.user.id, **self.parsed(ExportChoices))
        return Response(JobProgress(job).data, 202)


class OneExport(Endpoint):
    access = Access.LEAD
    serializer_class = JobProgress

    def get(self, request: Request, slug: str, job_id: int) -> Response:
        return Response(JobProgress(get_object_or_404(self.project.jobs, id=job_id, kind="export")).data)


class ExportFile(Endpoint):
    access = Access.LEAD

    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, job_id: int) -> HttpResponseBase:
        return exported_file(self.project, job_id, self.user)
