"""The cells of a page of lines. They are joined here, since a template would take longer than the search."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import islice

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from annotator.concept_names import described
from annotator.models import Project, StoredDocument
from annotator.queries.people import usernames
from annotator.templatetags.forelabel import short_id
from annotator.text import Scheme, Span
from annotator.text.excerpts import segments
from curation.concordance.lines import Line
from curation.concordance.mending import Outcome
from curation.concordance.search import Search
from curation.concordance.showing import CONTEXT, fit_in_words

LONGEST_HIT = 200  # characters
MOST_RELATED = 5


def line_rows(search: Search, lines: Sequence[Line], names: Mapping[str, str], back: str) -> SafeString:
    """A line leads to its document's gold in the workspace, and from there `back`; without any, to its page."""
    project, scheme, rows = search.project, search.project.scheme, []
    people = usernames(project) if any(line.people for line in lines) else {}
    for line in lines:
        document, name = line.document, escape(line.document.name)
        if line.layer == "gold":
            place = {"at": f"{(line.span or line).start}-{(line.span or line).end}", "next": back}
            address = reverse("gold-edit", args=[project.slug, document.id], query=place)
        else:
            address = reverse("document", args=[project.slug, document.id])
        whose = ", ".join(people.get(one, "a former member") for one in line.people)
        notes = [fit_in_words(search, line.fit), *islice(line.related, MOST_RELATED), whose]
        rows.append(
            f'<tr><td class="tick"><input type="checkbox" name="tick" value="{line.key}" aria-label="Tick in {name}">'
            "</td>"
            f"{_sides(scheme, document.text, line.start, line.end, line.others)}"
            f'<td class="how">{_labels(scheme, line.span, names, *notes)}</td>'
            f'<td class="where"><a href="{escape(address)}" title="{name}">{escape(short_id(document.name))}</a>'
            "</td></tr>"
        )
    return mark_safe("\n".join(rows))


def preview_rows(project: Project, outcomes: Sequence[Outcome], names: Mapping[str, str]) -> SafeString:
    """Each line as it will be, or as it stays if it is passed over."""
    found = StoredDocument.objects.filter(id__in={one.document for one in outcomes}).values_list("id", "name", "text")
    documents, scheme, rows = {pk: own for pk, *own in found}, project.scheme, []
    for one in (one for one in outcomes if one.document in documents):
        name, text = documents[one.document]
        before, after = one.before, one.after
        resized = f"“{before.quote(text)[:LONGEST_HIT]}”" if before and after and before.pieces != after.pieces else ""
        was = _labels(scheme, before, names, resized if before else "unmarked")
        will_be = (
            "" if one.passed_over else f"<div>→ {_labels(scheme, after, names, '' if after else 'unmarked')}</div>"
        )
        drawn = before if one.passed_over else after
        place = drawn or before or one
        rows.append(
            f"<tr>{_sides(scheme, text, place.start, place.end, [drawn] if drawn else [])}"
            f'<td class="how"><div>{was}</div>{will_be}</td>'
            f'<td class="where" title="{escape(name)}">{escape(short_id(name))}</td></tr>'
        )
    return mark_safe("\n".join(rows))


def _sides(scheme: Scheme, text: str, start: int, end: int, spans: Sequence[Span]) -> str:
    """The cells of the text before the hit, and of the hit with the text after it."""
    first, last = max(0, start - CONTEXT), min(len(text), end + CONTEXT)
    near = [span for span in spans if span.start < last and first < span.end]
    colours = [escape(scheme.by_reference[span.label].colour) for span in near]

    def marked(since: int, to: int) -> str:
        pieces = ((escape(text[left:right]), covering) for left, right, covering in segments(near, since, to))
        return "".join(f'<mark class="c-{colours[on[-1]]}">{words}</mark>' if on else words for words, on in pieces)

    hit = marked(start, min(end, start + LONGEST_HIT)) + "…" * (end > start + LONGEST_HIT)
    cells = (
        f'<td class="before"><div><span>{marked(first, start)}</span></div></td>'
        f'<td class="after"><b>{hit}</b>{marked(end, last)}</td>'
    )
    return re.sub(r"\s", " ", cells)


def _labels(scheme: Scheme, span: Span | None, names: Mapping[str, str], *notes: str) -> str:
    tag = ""
    if span:
        label = scheme.by_reference[span.label]
        tag = f'<small class="tag c-{escape(label.colour)}">{escape(label.name)}</small> '
        notes = (
            *notes,
            *(f"{name}: {value}" for name, value in span.attributes.items()),
            described(span.concept, names),
        )
    told = escape(" · ".join(filter(None, notes))[:300])
    return f'{tag}<small class="muted" title="{told}">{told}</small>'
