"""Reads finished work from the database, in the shape that the pure measures count."""

from collections import defaultdict
from collections.abc import Collection

from annotator.db.paging import in_pages
from annotator.models import Batch, Gold, Purpose, State
from annotator.text import Annotations, Scheme, Span
from metrics.measures.counting import Work, WorkedDocument
from metrics.models import EDIT_KINDS, Event

PURPOSES = (Purpose.LABEL, Purpose.TRAINING, Purpose.QUALITY)
_AS_STORED = ("condition", "purpose", "round", "imported", "active_ms", "verification_ms")  # in the order of a Work


def worked_documents(batch: Batch, positions: Collection[int], scheme: Scheme) -> list[WorkedDocument]:
    """All the documents at these positions, with finished work or without. The stored counts are of spans."""

    def spans_of(stored: Annotations) -> tuple[Span, ...]:
        return scheme.resolved_spans(stored.spans)

    stored = batch.documents.filter(position__in=positions).values_list("id", "text", "source", "suggestions")
    documents = {
        pk: WorkedDocument(pk, text, [], source, batch.number, None if suggested is None else spans_of(suggested))
        for pk, text, source, suggested in stored
    }

    studies = batch.assignments.filter(purpose=Purpose.QUALITY).values_list("id", "quality")
    qualities = {pk: round(100 * (quality or 0)) for pk, quality in studies}
    finished = batch.worksheets.filter(document__in=list(documents), state=State.FINISHED, purpose__in=PURPOSES)
    fields = ("document", "assignment", "user", "annotations", "shown", "finished_at", *_AS_STORED)
    for page in in_pages(finished, *fields):
        works = {}
        for pk, document, assignment, user, kept, shown, finished_at, *as_stored in page:
            work = works[pk] = Work(user, spans_of(kept), (), *as_stored)
            work.shown = () if work.imported or not shown else spans_of(shown)
            work.finished_at = int(1000 * finished_at.timestamp())
            work.quality = qualities.get(assignment, 0)
            documents[document].works.append(work)
        _add_logs(works, scheme)
    gold = Gold.objects.settled().filter(pk__in=list(documents)).values_list("pk", "origin", "annotations")
    for pk, origin, decided in gold:
        # Gold that came from a document's only annotator would agree with them by construction.
        people = {work.annotator for work in documents[pk].works if work.purpose == Purpose.LABEL}
        if origin == Gold.Origin.IMPORTED or (origin != Gold.Origin.SINGLE and len(people) > 1):
            documents[pk].gold = spans_of(decided)
    return list(documents.values())


def _add_logs(works: dict[int, Work], scheme: Scheme) -> None:
    gestures = defaultdict(set)
    events = Event.objects.filter(worksheet__in=list(works), kind__in=(*EDIT_KINDS, "lookup"))
    for pk, kind, change, before, after in events.values_list("worksheet", "kind", "change_id", "before", "after"):
        work = works[pk]
        if kind == "lookup":
            work.lookups += 1
        elif isinstance(span := after or before, Span):
            key = scheme.by_reference[span.label].reference, kind
            work.edits[key] = work.edits.get(key, 0) + 1
            gestures[pk].add(change)
            work.gestures = len(gestures[pk])
