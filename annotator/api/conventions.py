"""What every API route has in common: its pages of results and its errors."""

from typing import Any

from rest_framework import pagination
from rest_framework.response import Response

from annotator.errors import InputError


class Pagination(pagination.LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler

    if isinstance(error, InputError):
        return Response({error.field: [str(error)]} if error.field else {"detail": str(error)}, status=400)
    return exception_handler(error, context)
