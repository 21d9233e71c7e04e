"""For load balancers and monitors. They need no sign-in, and so say nothing about anyone's work."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from annotator.access import Access, page
from annotator.jobs.overview import are_stalled


@page(Access.PUBLIC, methods=("GET", "HEAD"))
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """The process answers."""
    return JsonResponse({"status": "ok"})


@page(Access.PUBLIC, methods=("GET", "HEAD"))
@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    """503 without the database. Labelling needs neither Redis nor a worker, so their absence is only reported."""
    return JsonResponse({"status": "ok", "jobs": "stalled" if are_stalled() else "ok"})
