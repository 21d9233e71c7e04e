"""Writes the gold of documents that the project already has."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from annotator import signals
from annotator.models import Batch, Gold, Project, StoredDocument
from annotator.models.bulk import insert_rows
from annotator.text import Span

PEOPLES_DECISIONS = (Gold.Origin.ADJUDICATED, Gold.Origin.IMPORTED)
REOPENED = "Adjudicated before the labels changed. Some of its spans may no longer overlap."
Places = dict[int, tuple[int, int]]  # each document's batch and position


class NewGold(NamedTuple):
    spans: tuple[Span, ...]
    origin: str
    note: str = ""  # the rule and its settings, or what the adjudicators wrote


@transaction.atomic
def store_gold(project: Project, by_document: Mapping[int, NewGold | None]) -> None:
    """None removes a document's gold. Only an adjudication replaces gold that people decided."""
    places = lock_documents(list(by_document))
    rows = Gold.objects.filter(document__in=list(places)).values_list("pk", "spans", "origin", "note")
    held = {pk: NewGold(spans, origin, note) for pk, spans, origin, note in rows}
    changed = {}
    for pk in places:
        new, old = by_document[pk], held.get(pk)
        protected = old and _is_peoples(old.origin, old.note)
        if new != old and (not protected or (new and new.origin == Gold.Origin.ADJUDICATED)):
            changed[pk] = new
    _write(project, changed, places)


@transaction.atomic
def reopen_gold(project: Project, kept: Mapping[int, tuple[Span, ...]]) -> None:
    """These documents keep only these spans, and await adjudication."""
    places, protected = lock_documents(list(kept)), decided_by_people(kept)
    changed = {pk: NewGold(kept[pk], Gold.Origin.UNDECIDED, REOPENED if pk in protected else "") for pk in places}
    _write(project, changed, places)


def decided_by_people(documents: Collection[int]) -> set[int]:
    """Those whose gold no rule may replace."""
    rows = Gold.objects.filter(document__in=list(documents)).values_list("pk", "origin", "note")
    return {pk for pk, origin, note in rows if _is_peoples(origin, note)}


def _is_peoples(origin: str, note: str) -> bool:
    return origin in PEOPLES_DECISIONS or note == REOPENED


def lock_documents(ids: Sequence[int]) -> Places:
    """Makes other decisions on these documents wait for this transaction."""
    documents = StoredDocument.objects.filter(id__in=ids).order_by("id").select_for_update(no_key=True)
    return {pk: (batch, position) for pk, batch, position in documents.values_list("id", "batch", "position")}


def _write(project: Project, changed: Mapping[int, NewGold | None], places: Places) -> None:
    if not changed:
        return
    Gold.objects.filter(document__in=list(changed)).delete()
    written = [(pk, *gold) for pk, gold in changed.items() if gold]
    insert_rows(Gold, ["document", *NewGold._fields], written, updated_at=timezone.now())
    touched = list(Batch.objects.filter(id__in={places[pk][0] for pk in changed}))
    signals.gold_changed.send(Gold, project=project, batches=touched, places=[places[pk] for pk in changed])
