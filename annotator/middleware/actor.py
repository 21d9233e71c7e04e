"""Tells History who sent the request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from annotator.history.actor import Actor, acting
from annotator.models import User, Via


class ActorMiddleware:
    """Puts what a request does in its sender's name, for History."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with acting(lambda: _sender(request)):  # not yet: the API reads its token in the view
            return self.get_response(request)


def _sender(request: HttpRequest) -> Actor:
    via = Via.API if request.path.startswith("/api/") else Via.PAGE
    return Actor.of(request.user, via) if isinstance(request.user, User) else Actor(via)
