"""Taking and restoring a backup, and checking all work against its log."""

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, parsers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import downloads
from annotator.access import Access
from annotator.actions import backups
from annotator.actions.housekeeping import start_verifying
from annotator.api.base import Endpoint
from annotator.api.serializers import JobProgress
from annotator.models import Link
from annotator.queries.links import find_link
from annotator.serializers.oversight import BackupFile


class Restore(Endpoint):
    access = Access.PUBLIC
    parser_classes = [parsers.MultiPartParser]

    def check_permissions(self, request: Request) -> None:
        """An empty installation has nobody who could hold a token."""
        link = find_link(self.kwargs["secret"])
        if link is None or link.kind != Link.Kind.FIRST_ADMIN:
            raise exceptions.NotFound("This is not the secret of a link that creates the first admin.")

    @extend_schema(request=BackupFile, responses={204: None}, auth=[])
    def post(self, request: Request, secret: str) -> Response:
        """Fills an empty installation from a backup. `secret` is the end of the link that `forelabel serve` prints."""
        file = self.parsed(BackupFile)["file"]
        backups.restore(file, file.name)
        return Response(status=204)


class Backup(Endpoint):
    access = Access.ADMIN

    @extend_schema(request=None, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def post(self, request: Request) -> HttpResponseBase:
        """Downloads a backup of the whole installation, as `forelabel backup` writes it."""
        return downloads.backup()


class Verify(Endpoint):
    access = Access.ADMIN

    @extend_schema(request=None, responses={202: JobProgress})
    def post(self, request: Request) -> Response:
        """Starts a job that checks every worksheet against its log."""
        return Response(JobProgress(start_verifying()).data, 202)
