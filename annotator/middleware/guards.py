"""Refuses what no route should have to deal with, before anything reads it, and answers for a database that is away."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotator.outages import is_outage
from annotator.queries.projects import installation_is_empty

logger = logging.getLogger(__name__)

FORM_OVERHEAD_BYTES = 1 << 20


class GuardMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _refusal(request, 400, "An address cannot hold the NUL character.")
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > (limit := _most_bytes(request, int(length))):
            return _refusal(request, 413, f"This is too large: at most {limit >> 20:,} MB can be sent here.")
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RecursionError) and request.content_type == "application/json":
            return _refusal(request, 400, "The JSON is nested too deeply.")
        if not is_outage(exception):
            return None
        logger.error("The database is away, or a disk is full", exc_info=exception)
        response = _refusal(request, 503, _("The server cannot do this just now. Your saved work is safe; try again."))
        response["Retry-After"] = "2"
        response._has_been_logged = True  # type: ignore[attr-defined]
        return response


def _most_bytes(request: HttpRequest, length: int) -> int:
    """Only files may be large, and only from someone who is known. The API reads nothing before it knows them."""
    small = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if length <= small or request.content_type != "multipart/form-data":
        return small
    is_known = request.path.startswith("/api/v1/") or request.user.is_authenticated or installation_is_empty()
    return settings.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES if is_known else small


def _refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    # Drawn without the request, whose user it would take the database to know.
    return HttpResponse(render_to_string("annotator/accounts/refused.html", {"message": message}), status=status)
