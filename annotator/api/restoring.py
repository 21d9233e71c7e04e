from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, parsers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import backups, links
from annotator.api.base import Endpoint
from annotator.inputs.accounts import BackupFile
from annotator.models import Link


class Restore(Endpoint):
    access = Access.PUBLIC
    parser_classes = [parsers.MultiPartParser]

    def check_permissions(self, request: Request) -> None:
        """An empty installation has nobody who could hold a token."""
        link = links.find_link(self.kwargs["secret"])
        if link is None or link.kind != Link.Kind.FIRST_ADMIN:
            raise exceptions.NotFound("This is not the secret of a link that creates the first admin.")

    @extend_schema(request=BackupFile, responses={204: None}, auth=[])
    def post(self, request: Request, secret: str) -> Response:
        """Fills an empty installation from a backup. `secret` is the end of the link that `forelabel serve` prints."""
        file = self.parsed(BackupFile)["file"]
        backups.restore(file, file.name)
        return Response(status=204)
