"""Reads a stored doubt with today's labels: what it is about, and whether the gold can still take its fix."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import OuterRef, Subquery, Sum, TextField, Value
from django.db.models.functions import Cast, Concat

from annotator.db.bulk import update_rows
from annotator.db.paging import in_pages
from annotator.errors import InputError
from annotator.models import Project, Worksheet
from annotator.models.gold import REVISION_HASH
from annotator.text import Annotations, Scheme, Span
from annotator.text.concepts import agreement_key
from annotator.text.edits import Edit, EditConflict
from annotator.text.save_checks import Draft
from annotator.text.span import SpanKey
from curation.corrections.reading import gold_now
from curation.digests import digest
from curation.doubts.finding.doubt import Doubt
from curation.models import StoredDoubt
from curation.models.doubts import DoubtQuerySet


class Place(NamedTuple):
    """Some words and how they are labelled. A dismissal says that this is right, whatever fix is proposed later."""

    document: int
    start: int
    end: int
    spans: frozenset[tuple[SpanKey, str]]  # each with its id, if that is what is in doubt


def place_of(scheme: Scheme, document: int, doubt: Doubt | StoredDoubt, *, mended: bool = False) -> Place:
    """As it was found, or as the fix leaves it."""
    sides = (edit.after if mended else edit.before for edit in todays_edits(scheme, doubt.edits))
    spans = {(span.key, agreement_key(span.concept) if doubt.kind == "concept" else "") for span in sides if span}
    return Place(document, doubt.start, doubt.end, frozenset(spans))


def todays_edits(scheme: Scheme, edits: Iterable[Edit[Span]]) -> list[Edit[Span]]:
    def today(span: Span | None) -> Span | None:
        return span and scheme.resolved_spans([span])[0]

    return [Edit(today(edit.before), today(edit.after)) for edit in edits]


def check_again(project: Project, doubts: DoubtQuerySet) -> None:
    """Brings `applies` up to date, for those whose gold, work or labels have changed since it was last worked out.

    The database tells which those are, so nothing that changes the gold has to know of doubts.
    """
    work = Worksheet.objects.final().filter(document=OuterRef("document")).values("document")
    parts = ("document__gold__updated_at", Subquery(work.annotate(sum=Sum(REVISION_HASH)).values("sum")))
    stamp = Concat(*(Cast(part, TextField()) for part in (*parts, Value(digest(project.scheme)))))
    changed = doubts.annotate(stamp=stamp).exclude(checked_against=stamp)
    for page in in_pages(changed, "document", "kind", "end", "edits", "stamp", size=500):
        gold = gold_now(project, {row[1] for row in page})
        rows = [
            (document in gold and _applies(project.scheme, gold[document], *fix), now, pk)
            for pk, document, *fix, now in page
        ]
        update_rows(StoredDoubt, ["applies", "checked_against"], rows)


def _applies(scheme: Scheme, gold: Annotations, kind: str, end: int, stored: Iterable[Edit[Span]]) -> bool:
    edits = todays_edits(scheme, stored)
    try:
        Draft(scheme, end, Annotations(), gold).checked(edits)
    except (EditConflict, InputError):
        return False
    return kind == "concept" or any(edit.kind != "attribute" for edit in edits)  # a merge can make two labels one
