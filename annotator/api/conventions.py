"""What every API route has in common: its pages of results and its errors."""

from typing import Any

from rest_framework import pagination
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.errors import Conflict, InputError


class Pagination(pagination.LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        """A first page that is not full is its own count, which spares a search its second pass."""
        if self.get_offset(request):
            return super().paginate_queryset(queryset, request, view)
        self.request, self.limit, self.offset = request, self.get_limit(request), 0
        page = list(queryset[: self.limit])
        self.count = self.get_count(queryset) if len(page) == self.limit else len(page)
        return page


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """DRF's exception handler: a `Conflict` is answered with 409, and any other `InputError` with 400."""
    from rest_framework.views import exception_handler

    if isinstance(error, Conflict):
        base = error.base or {}
        changed = {
            name: {"was": base.get(name), "now": now} for name, now in error.current.items() if base.get(name) != now
        }
        return Response(
            {"detail": str(error), "by": error.by, "changed": changed, "version": error.version}, status=409
        )
    if isinstance(error, InputError):
        return Response({error.field: [str(error)]} if error.field else {"detail": str(error)}, status=400)
    return exception_handler(error, context)
