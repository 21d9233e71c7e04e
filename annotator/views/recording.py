"""Records each change made, and each file taken, through a route for leads or admins, whichever app adds the route."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.http import parse_header_parameters
from rest_framework.exceptions import APIException
from rest_framework.permissions import SAFE_METHODS

from annotator.access import Access
from annotator.actions import history
from annotator.models import Membership, Project, User

logger = logging.getLogger(__name__)

LONGEST_VALUE = 80
MOST_FIELDS = 20
_WITHHELD = re.compile(r"password|current|secret|token|key$|text|note|answer|url", re.IGNORECASE)
_VERBS = {"PUT": "change", "PATCH": "change", "DELETE": "delete"}


class HistoryMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        request.watch = None
        with ExitStack() as request.watching:
            response = self.get_response(request)
        if request.watch and request.user.is_authenticated:
            try:
                _record(request, response, changed=request.watch.committed)
            except Error:  # what was done is done: an error page would say otherwise
                logger.exception("Could not record an action in the history")
        return response

    def process_view(self, request: Any, view: Any, *arguments: Any) -> None:
        guarded = getattr(view, "cls", view)
        changing = request.method not in SAFE_METHODS
        level = (changing and getattr(guarded, "write_access", None)) or getattr(guarded, "access", None)
        if level in (Access.LEAD, Access.ADMIN):
            request.watch = _Watch()
            if changing:
                request.watching.enter_context(connection.execute_wrapper(request.watch))


class _Watch:
    """Notices a committed change. A status code cannot tell: a form that was refused is also a page."""

    committed = False

    def __call__(self, execute: Any, sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        result = execute(sql, params, many, context)
        changes = sql.startswith("INSERT") or (sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount)
        if changes and 'annotator_apitoken" SET' not in sql:  # the day on which a token was last used
            transaction.on_commit(lambda: setattr(self, "committed", True))
        return result


def _record(request: Any, response: HttpResponse, *, changed: bool) -> None:
    kind, about = parse_header_parameters(response.get("Content-Disposition", ""))
    if kind == "attachment":
        action, details = f"Downloaded {about.get('filename', 'a file')}", ""
    elif changed:
        action, details = _place(request), "; ".join(_details(request, response))
    else:
        return
    project = Project.objects.filter(slug=request.resolver_match.kwargs.get("slug")).only("name").first()
    history.record(request.user, project, action, details)


def _place(request: Any) -> str:
    """The address in words, such as "Batches › 3 › cancel"."""
    given = request.resolver_match.kwargs
    steps = re.sub(
        r"^/(api/v1/)?((p|projects)/[^/]+/(?=.|$))?" if "slug" in given else r"^/(api/v1/)?", "", request.path
    )
    words = [step.replace("-", " ") for step in steps.split("/") if step] or ["project"]
    for argument, people in (
        ("member_id", Membership.objects.values_list("user__username", flat=True)),
        ("person_id", User.objects.values_list("username", flat=True)),
    ):
        if argument in given and str(given[argument]) in words:
            words[words.index(str(given[argument]))] = people.filter(id=given[argument]).first() or "?"
    place = " › ".join(filter(None, [*words, _VERBS.get(request.method)]))
    return place[0].upper() + place[1:] + (" (by API)" if request.path.startswith("/api/") else "")


def _details(request: Any, response: HttpResponse) -> Iterator[str]:
    """The short values that were sent. Secrets and longer texts are only named."""
    sent: Any = dict(request.POST.lists()) | dict(request.FILES.lists())
    if context := getattr(response, "renderer_context", None):
        with suppress(APIException):
            data = context["request"].data
            sent = dict(data.lists()) if hasattr(data, "lists") else data
    for name, values in list(sent.items())[:MOST_FIELDS] if isinstance(sent, Mapping) else ():
        values = values if isinstance(values, list) else [values]
        shown = "true" if values == ["false", "true"] else ", ".join(map(_shown, values[:LONGEST_VALUE]))  # a checkbox
        if shown and name not in ("csrfmiddlewaretoken", "based_on") and name.isprintable():
            withheld = _WITHHELD.search(name) or len(shown) > LONGEST_VALUE or not shown.isprintable()
            yield f"{name[:LONGEST_VALUE].replace('_', ' ')}: {'…' if withheld else shown}"


def _shown(value: Any) -> str:
    return "…" if isinstance(value, dict | list) else str(value.name if isinstance(value, UploadedFile) else value)
