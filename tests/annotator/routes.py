"""Every route of the site, with its view."""

import re

from django.urls import URLResolver, get_resolver


def walk(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from walk(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), pattern.callback


ROUTES = dict(walk(get_resolver().url_patterns))


def address(route):
    filled = route.replace("<slug:slug>", "trial")
    return "/" + re.sub(r"<(\w+:)?\w+>", "1", filled)


def level(view, method):
    endpoint = getattr(view, "cls", None)
    if endpoint is None:
        return getattr(view, "access", None)
    return (method != "get" and getattr(endpoint, "write_access", None)) or getattr(endpoint, "access", None)
