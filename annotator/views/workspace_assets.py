"""The workspace's modules as one script, and its styles as one sheet.

A request for each would be most of a cold load. The files are only put end to end, so there is nothing to build, but
a module's top-level names must differ from every other's, and an import cannot rename. The browser refuses a clash.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control

from annotator.access import Access, Request, page
from annotator.models import Project

_OWN_IMPORT = re.compile(r'^import \{[^}]*\} from "(?!.*/vendor/)(.+)";\n', re.MULTILINE)
_TO_VENDOR = re.compile(r'(?<= from ")[./]+vendor/')
_TYPES = {"js": "text/javascript", "css": "text/css"}


def _in_import_order(module: Path, seen: set[Path]) -> Iterator[str]:
    if module not in seen:
        seen.add(module)
        source = module.read_text("utf-8")
        for imported in _OWN_IMPORT.findall(source):
            yield from _in_import_order((module.parent / imported).resolve(), seen)
        yield f"// {module.parent.name}/{module.name}\n{_OWN_IMPORT.sub('', source)}"


@cache
def _joined(kind: str) -> str:
    main = Path(str(finders.find("workspace/main.js")))
    if kind == "css":
        sheets = sorted(main.parents[1].glob("css/workspace*.css"), key=lambda sheet: sheet.stem)
        return "\n".join(sheet.read_text("utf-8") for sheet in sheets)
    return _TO_VENDOR.sub(static("vendor/"), "\n".join(_in_import_order(main, set())))


@cache
def _version(kind: str) -> str:
    return hashlib.sha256(_joined(kind).encode()).hexdigest()[:12]


def addresses(project: Project) -> dict[str, str]:
    """They change with the content, so that a browser can keep them for good."""
    return {kind: reverse(f"workspace-{kind}", args=[project.slug, _version(kind)]) for kind in _TYPES}


@page(Access.MEMBER, methods=("GET", "HEAD"))
@cache_control(private=True, max_age=365 * 24 * 3600, immutable=True)
def asset(request: Request, project: Project, version: str, kind: str) -> HttpResponse:
    return HttpResponse(_joined(kind), content_type=f"{_TYPES[kind]}; charset=utf-8")
