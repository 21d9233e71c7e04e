"""Tags and filters that every template has."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe

from annotator import navigation, wording
from annotator.concept_names import described
from annotator.text import Annotations, Scheme, Span
from annotator.text.annotations import NOTHING
from annotator.text.edits import Edit
from annotator.text.excerpts import excerpt, segments, whole_words
from annotator.text.layers import labels_in
from annotator.text.statements import statements

LINKS_BY_AN_EXCERPT = 6

register = template.Library()
register.simple_tag(navigation.url_of)


@register.simple_tag(takes_context=True)
def tab(context: Any, url_name: str, title: str, *also: str) -> SafeString:
    """A link to a page, marked as current on it, below it, and below the pages in `also`."""
    request = context["request"]
    return _tab(request, url_name, title, _shared_path(request, url_name, *also) > 0)


@register.simple_tag(takes_context=True)
def project_tabs(context: Any) -> SafeString:
    """Where one tab's page lies below another's, the nearer one is current."""
    request = context["request"]
    shared = {each: _shared_path(request, each.route, *each.also) for each in sorted(navigation.PROJECT_TABS)}
    links = (_tab(request, each.route, each.title, 0 < own == max(shared.values())) for each, own in shared.items())
    return format_html_join("\n", "{}", ([link] for link in links))


def _url(request: Any, route: str) -> str:
    return reverse(route, args=[request.project.slug] if hasattr(request, "project") else [])


def _shared_path(request: Any, *routes: str) -> int:
    """The length of the longest of their addresses with which the request's begins."""
    urls = (_url(request, route) for route in routes)
    return max((len(url) for url in urls if request.path.startswith(url)), default=0)


def _tab(request: Any, route: str, title: str, is_current: bool) -> SafeString:
    current = "page" if is_current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', _url(request, route), current, title)


@register.simple_tag(takes_context=True)
def gold_address(context: Any, document_id: int, at: object = None) -> str:
    """Opens a document's gold in the workspace, at a span if `at` is one. From there it leads back to this page."""
    request = context["request"]
    place = {"at": f"{at.start}-{at.end}"} if isinstance(at, Span) else {}
    url = navigation.url_of("edit gold", request.project.slug, document_id)
    return f"{url}?{urlencode(place | {'next': request.get_full_path()})}"


@register.simple_tag(takes_context=True)
def edit_gold(context: Any, document_id: int, look: str = "small", edits: Sequence[Edit] = ()) -> SafeString:
    """A button to `gold_address`, at the first of these edits."""
    at = next((edit.after or edit.before for edit in edits), None)
    return format_html('<a class="button {}" href="{}">Edit the gold</a>', look, gold_address(context, document_id, at))


@register.inclusion_tag("annotator/parts/field.html")
def field(shown: Any, autofocus: object = False) -> dict[str, Any]:
    """One field of a `views.forms.Form`, with its label, help and errors."""
    return {"field": shown, "autofocus": autofocus}


@register.filter
def counted(count: int, noun: str) -> str:
    """Such as "1,200 documents"."""
    return wording.some(count or 0, noun)


@register.filter
def numbered(batches: Sequence[Any]) -> str:
    """Such as "batches 3–12"."""
    return wording.batches([batch.number for batch in batches])


@register.filter
def for_reading(notice: str) -> str:
    """A line of `Notices`, whose own form stays as scripts read it."""
    return re.sub(r"(: [\d,]+) \(first: ", r"\1 (for example, ", notice, count=1)


@register.filter
def short_id(name: str) -> str:
    """Cut in the middle, since the ids of one file's sentences differ only at the end."""
    return name if len(name) <= 24 else f"{name[:13]}…{name[-10:]}"


@register.filter
def markdown(text: str) -> SafeString:
    """Users' Markdown. Any HTML in it stays text."""
    import nh3
    from markdown_it import MarkdownIt

    html = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(text)
    return mark_safe(nh3.clean(html))


@register.inclusion_tag("annotator/parts/marked_text.html")
def marked_text(text: str, spans: Any, scheme: Any, at_most: int | None = None) -> dict[str, Any]:
    """A text, or its first characters, with its stored spans, to read only. A label stands where its span ends."""
    return _marked(text, scheme.resolved_spans(spans or ()), scheme, at_most)


@register.filter
def with_name(concept: str, names: Any) -> str:
    """A concept with its name, from the page's `concept_names` if it has any."""
    return described(concept, names or {}) if concept else ""


@register.inclusion_tag("annotator/parts/links_and_categories.html", takes_context=True)
def links_and_categories(
    context: Any, text: str, annotations: Annotations | None, scheme: Scheme, at_most: int | None = None
) -> dict[str, Any]:
    """A document's stored relations as sentences, or the first few, and its categories. Nothing if it has neither."""
    today = scheme.resolved(annotations or NOTHING)
    shown = list(islice(statements(text, today, scheme), at_most))
    categories = list(filter(None, map(scheme.label_of, today.categories)))
    names = context.get("concept_names")
    return {
        "statements": shown,
        "more": len(today.relations) - len(shown),
        "categories": categories,
        "concept_names": names,
    }


@register.inclusion_tag("annotator/parts/annotated_text.html", takes_context=True)
def annotated_text(
    context: Any, text: str, annotations: Annotations | None, scheme: Scheme, at_most: int | None = None
) -> dict[str, Any]:
    """All that is stored of a document: `marked_text` with the spans' values, and then `links_and_categories`."""
    spans = scheme.resolved_spans((annotations or NOTHING).spans)
    rest = links_and_categories(context, text, annotations, scheme, LINKS_BY_AN_EXCERPT if at_most else None)
    with_ids = {label.reference for label in labels_in(scheme, "concepts")}  # any other id is only in a tooltip
    return _marked(text, spans, scheme, at_most) | rest | {"with_values": True, "with_ids": with_ids}


def _marked(text: str, spans: Sequence[Span], scheme: Scheme, at_most: int | None) -> dict[str, Any]:
    if at_most and len(text) > at_most:
        text, spans = excerpt(text, spans, *whole_words(text, 0, at_most))
    labels = [scheme.by_reference[span.label] for span in spans]
    marked = [
        {
            "text": text[start:end],
            "colour": labels[covering[-1]].colour if covering else "",
            "ending": [(labels[index], spans[index]) for index in reversed(covering) if spans[index].end == end],
        }
        for start, end, covering in segments(spans, 0, len(text))
    ]
    return {"segments": marked}
