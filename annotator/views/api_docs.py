"""The OpenAPI schema, and the page that shows it."""

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotator.access import Access, page


@page(Access.PUBLIC, methods=("GET", "HEAD"))
def schema(request: HttpRequest) -> HttpResponseBase:
    from drf_spectacular.renderers import OpenApiJsonRenderer
    from drf_spectacular.views import SpectacularAPIView

    # The API as a whole ignores `format` in an address, where it means a file's format.
    chosen = {"renderer_classes": [OpenApiJsonRenderer]} if request.GET.get("format") == "json" else {}
    return SpectacularAPIView.as_view(**chosen)(request)


@page(Access.PUBLIC, methods=("GET", "HEAD"))
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's style sheet holds its icons
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "annotator/accounts/api_docs.html")
