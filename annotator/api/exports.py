"""Exports, written at once or by a job."""

import json

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import downloads
from annotator.access import Access
from annotator.actions import exporting
from annotator.api.base import Endpoint
from annotator.api.serializers import FILE, JobProgress
from annotator.errors import InputError
from annotator.queries.exports import Export, ExportOptions, file_of
from annotator.serializers.files import ExportChoices


class ExportNow(Endpoint):
    access = Access.LEAD

    @extend_schema(parameters=[ExportChoices], responses=FILE)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Downloads an export at once. A format that needs spaCy is refused here: post it to `exports/`.

        The header Forelabel-Notices lists, in JSON, what the format could not carry.
        """
        options = ExportOptions(viewer=self.user.id, **self.parsed(ExportChoices))
        export = Export(self.project, options)
        if export.needs_worker:
            raise InputError("Only workers load spaCy. Post the same choices to exports/.", field="to")
        response = downloads.written(self.project, export.file_name, export.write, exporting.history_entry(export))
        response["Forelabel-Notices"] = json.dumps(export.notices.lines())
        return response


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
        """How far an export has come. Once its `state` is `done`, download it from `file/`."""
        return Response(JobProgress(get_object_or_404(self.project.jobs, id=job_id, kind="export")).data)


class ExportFile(Endpoint):
    access = Access.LEAD

    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, job_id: int) -> HttpResponseBase:
        """Downloads an export that is done. Another lead's is refused if it shows what you have yet to label."""
        return downloads.stored(self.project, file_of(self.project, job_id, self.user))
