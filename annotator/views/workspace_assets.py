"""Serves the workspace's script and styles, which `make bundle` builds, at addresses that change with their content."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control

from annotator.access import Access, Request, page
from annotator.models import Project

_TYPES = {"js": "text/javascript", "css": "text/css"}


class _Asset(NamedTuple):
    content: bytes
    version: str


@cache
def _path(kind: str) -> Path:
    return Path(str(finders.find(f"bundle/workspace.{kind}")))


@lru_cache(maxsize=len(_TYPES) * 2)
def _read(path: Path, modified: int) -> _Asset:
    content = path.read_bytes()
    return _Asset(content, hashlib.sha256(content).hexdigest()[:12])


def _current(kind: str) -> _Asset:
    """A file that was built again is read again, so `make watch` needs no restart."""
    return _read(_path(kind), _path(kind).stat().st_mtime_ns)


def addresses(project: Project) -> dict[str, str]:
    """They change with the content, so that a browser can keep them for good."""
    return {kind: reverse(f"workspace-{kind}", args=[project.slug, _current(kind).version]) for kind in _TYPES}


@page(Access.MEMBER, methods=("GET", "HEAD"))
@cache_control(private=True, max_age=365 * 24 * 3600, immutable=True)
def asset(request: Request, project: Project, version: str, kind: str) -> HttpResponse:
    return HttpResponse(_current(kind).content, content_type=f"{_TYPES[kind]}; charset=utf-8")
