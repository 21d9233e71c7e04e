"""Visits every route in the URL table as a project's lead, and undoes whatever the visit changed."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver

from annotator.models import Project, User
from benchmarks.scale.examples import LEFT_OUT, QUERIES, addresses, bodies, variants
from benchmarks.scale.stopwatch import Stopwatch

API_METHODS = ("get", "post", "put", "patch", "delete")
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


class Visit(NamedTuple):
    route: str  # its method and address, without the project's part
    status: int
    seconds: float
    queries: int


def visit_all(project: Project, lead: User, repeat_within: float = 0) -> Iterator[Visit]:
    """A visit that takes less than `repeat_within` seconds is made again, so that no figure includes loading code."""
    values, sent = addresses(project, lead), bodies(project, lead)
    for view, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        name = pattern.replace("api/v1/projects/<slug:slug>/", "API/").replace("p/<slug:slug>/", "PROJECT/")
        name = _PARAMETER.sub(r"{\1}", name)
        if LEFT_OUT.search(name):
            continue
        choices = product(*(values.get(parameter, [0]) for parameter in _PARAMETER.findall(pattern)))
        paths = ["/" + _PARAMETER.sub("{}", pattern).format(*chosen) for chosen in choices]
        methods = [one for one in API_METHODS if hasattr(view.cls, one)] if hasattr(view, "cls") else ["get"]
        for method in methods:
            for query in QUERIES.get(name, [""]) if method == "get" else [""]:
                for path in paths:  # until one names a row of the right kind
                    visit = _visit(lead, method, name + query, path + query, sent.get(name, {}))
                    if visit.status == 405:  # a page that is only a button
                        visit = _visit(lead, method := "post", name, path, sent.get(name, {}))
                    if visit.status < 400:
                        break
                if visit.seconds < repeat_within:
                    visit = _visit(lead, method, name + query, path + query, sent.get(name, {}))
                yield visit


def visit_variants(project: Project, lead: User) -> Iterator[Visit]:
    """Further pages of the routes that serve many: every figure, every layer, and each kind of search."""
    for name in variants(project):
        path = name.replace("API/", f"api/v1/projects/{project.slug}/").replace("PROJECT/", f"p/{project.slug}/")
        yield _visit(lead, "get", name, f"/{path}", {})


def _visit(lead: User, method: str, name: str, path: str, body: dict[str, Any]) -> Visit:
    client, queries = Client(headers={"host": "localhost"}), []
    files = {field: SimpleUploadedFile("new.csv", data) for field, data in body.items() if isinstance(data, bytes)}
    options: dict[str, Any] = {} if method == "get" else {"data": body | files}
    if path.startswith("/api/") and options and not files:
        options["content_type"] = "application/json"
    with transaction.atomic():
        client.force_login(lead)
        with connection.execute_wrapper(lambda execute, *call: queries.append(call[0]) or execute(*call)):
            watch = Stopwatch()
            response = getattr(client, method)(path, **options)
            response.getvalue()
            seconds = watch.seconds()
        transaction.set_rollback(True)
    return Visit(f"{method.upper()} /{name}", response.status_code, seconds, len(queries))
