"""Reads finished work from the database, in the shape that the pure measures count."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from annotator.db.fields import AnnotationsField
from annotator.db.paging import in_pages
from annotator.models import Batch, Gold, Purpose, State, StoredDocument, Worksheet
from annotator.text import Annotations, Scheme
from annotator.text.annotations import Compact
from annotator.text.edits import Edit
from annotator.text.layers import layers_of
from metrics.measures import effort
from metrics.measures.counting import Work, WorkedDocument
from metrics.measures.offered_links import offered_links
from metrics.models import DERIVED, EDIT_KINDS, OFFER, Event

PURPOSES = (Purpose.LABEL, Purpose.TRAINING, Purpose.QUALITY)
FILLED_IN = "fill concept"  # the gesture of an id that the page gave a span by itself, which is no effort
_AS_STORED = ("condition", "purpose", "round", "imported")  # in the order of a Work


def worked_documents(batch: Batch, positions: Collection[int], scheme: Scheme) -> list[WorkedDocument]:
    """All the documents at these positions, with finished work or without."""

    def today(stored: Annotations) -> Compact:
        return scheme.resolved(stored).compact()

    stored = batch.documents.filter(position__in=positions).values_list("id", "text", "source", "suggestions")
    documents = {
        pk: WorkedDocument(pk, text, [], source, batch.number, None if suggested is None else today(suggested))
        for pk, text, source, suggested in stored
    }

    special = batch.assignments.filter(Q(purpose=Purpose.QUALITY) | Q(sent_back=True))
    kinds = {one.id: (round(100 * (one.quality or 0)), one.sent_back) for one in special}
    finished = batch.worksheets.filter(document__in=list(documents), state=State.FINISHED, purpose__in=PURPOSES)
    fields = (
        "document",
        "assignment",
        "user",
        "annotations",
        "shown",
        "finished_at",
        "active_ms",
        "verification_ms",
        *_AS_STORED,
    )
    for page in in_pages(finished, *fields):
        works = {}
        for pk, document, assignment, user, kept, shown, finished_at, active_ms, verification_ms, *as_stored in page:
            work = works[pk] = Work(user, today(kept), (), *as_stored)
            work.shown = () if work.imported or not shown else today(shown)
            work.finished_at = int(1000 * finished_at.timestamp())
            work.efforts = {"spans": effort.Effort(active_ms, verification_ms)}
            work.quality, work.sent_back = kinds.get(assignment, (0, False))
            documents[document].works.append(work)
        _add_logs(works, scheme)
    _add_gold(documents, scheme)
    return list(documents.values())


def cut_documents(batch: Batch, positions: Collection[int], scheme: Scheme) -> list[WorkedDocument]:
    """The same, with the sentences on which people are compared."""
    documents = {one.id: one for one in worked_documents(batch, positions, scheme)}
    for pk, sections in StoredDocument.objects.filter(id__in=list(documents)).values_list("id", "sections"):
        documents[pk].cut_into_sentences(sections)
    return list(documents.values())


def work_and_gold(batch: Batch, positions: Collection[int], scheme: Scheme) -> list[WorkedDocument]:
    """Those of the documents that have gold, with only what each person ended with. It is much quicker to read."""
    with_gold = batch.documents.filter(position__in=positions, gold__isnull=False)
    documents = {pk: WorkedDocument(pk, text, []) for pk, text in with_gold.values_list("id", "text")}
    # Colleagues mostly end with the same annotations, which are then decoded once.
    read = cache(lambda stored: scheme.resolved(AnnotationsField.decode(stored)).compact())
    finished = Worksheet.objects.counted().filter(document__in=list(documents))
    for pk, user, number, kept in finished.values_list("document", "user", "round", Cast("annotations", TextField())):
        documents[pk].works.append(Work(user, read(kept), round=number))
    _add_gold(documents, scheme)
    return list(documents.values())


def _add_gold(documents: dict[int, WorkedDocument], scheme: Scheme) -> None:
    gold = Gold.objects.settled().filter(pk__in=list(documents)).values_list("pk", "origin", "annotations")
    for pk, origin, decided in gold:
        # Gold that came from a document's only annotator would agree with them by construction.
        people = {work.annotator for work in documents[pk].works if work.purpose == Purpose.LABEL}
        if origin == Gold.Origin.IMPORTED or (origin != Gold.Origin.SINGLE and len(people) > 1):
            documents[pk].gold = scheme.resolved(decided).compact()


def _add_logs(works: dict[int, Work], scheme: Scheme) -> None:
    layers, logs, edits = layers_of(scheme), defaultdict(list), defaultdict(list)
    events = Event.objects.filter(worksheet__in=list(works)).order_by("id")
    # With one layer there is no time to share out, and most events are nothing but time.
    events = events.filter(kind__in=(*EDIT_KINDS, "lookup")) if layers == ["spans"] else events
    fields = ("kind", "change_id", "before", "after", "active_ms", "verification_ms")
    for pk, gesture, *event in events.values_list("worksheet", "gesture", *fields):
        kind, change, before, after, *times = event
        by_the_page = kind == OFFER or gesture.startswith(FILLED_IN)
        if kind != DERIVED:
            logs[pk].append(("time", change, None, None, *times) if by_the_page else event)
        if kind == OFFER or (pk in edits and (before or after)):
            edits[pk].append(Edit(before, after, derived=kind == DERIVED, offered=kind == OFFER))
    for pk, since_first_offer in edits.items():
        works[pk].offered = offered_links(since_first_offer, Annotations.from_compact(works[pk].kept), scheme)
    for pk, log in logs.items():
        works[pk].efforts = effort.by_layer(log, works[pk].efforts["spans"], scheme, layers[0])
