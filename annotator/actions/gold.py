"""Writes the gold of documents that the project already has."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator import signals
from annotator.actions.incomplete_gold import INCOMPLETE
from annotator.db.bulk import insert_rows
from annotator.models import Batch, Gold, Project, StoredDocument
from annotator.text import Annotations

ADJUDICATORS = Q(origin=Gold.Origin.ADJUDICATED) | ~Q(reopened="")  # gold that is theirs, decided or not
DocumentPlaces = dict[int, tuple[int, int]]  # each document's batch and position


class NewGold(NamedTuple):
    """Gold that is about to be stored: the columns of `Gold`."""

    annotations: Annotations
    origin: str
    note: str = ""  # the rule and its settings, or what the adjudicators wrote
    made_from: int | None = None
    rule_id: int | None = None
    reopened: str = ""


@transaction.atomic
def store_gold(project: Project, by_document: Mapping[int, NewGold | None]) -> None:
    """Stores gold by rule, which gives way to what people decided. None removes a document's gold."""
    places = lock_documents(list(by_document))
    protected = decided_by_people(places)
    _write(project, {pk: by_document[pk] for pk in places if pk not in protected}, places)


@transaction.atomic
def store_decisions(project: Project, by_document: Mapping[int, NewGold]) -> None:
    """Stores what comes of adjudication, which replaces any gold."""
    _write(project, by_document, lock_documents(list(by_document)))


def decided_by_people(documents: Collection[int]) -> set[int]:
    """Those of the documents whose gold was adjudicated or imported, so that no gold rule may replace it."""
    imported = Q(origin=Gold.Origin.IMPORTED) | Q(**INCOMPLETE)
    gold = Gold.objects.filter(ADJUDICATORS | imported, document__in=list(documents))
    return set(gold.values_list("pk", flat=True))


def lock_documents(ids: Sequence[int]) -> DocumentPlaces:
    """Makes other decisions on these documents wait for this transaction."""
    documents = StoredDocument.objects.filter(id__in=ids).order_by("id").select_for_update(no_key=True)
    return {pk: (batch, position) for pk, batch, position in documents.values_list("id", "batch", "position")}


def _write(project: Project, by_document: Mapping[int, NewGold | None], places: DocumentPlaces) -> None:
    rows = Gold.objects.filter(document__in=list(by_document)).values_list("pk", *NewGold._fields)
    held = {pk: NewGold(*columns) for pk, *columns in rows}
    changed = {pk: gold for pk, gold in by_document.items() if gold != held.get(pk)}
    if not changed:
        return
    Gold.objects.filter(document__in=list(changed)).delete()
    written = [(pk, *gold) for pk, gold in changed.items() if gold]
    insert_rows(Gold, ["document", *NewGold._fields], written, updated_at=timezone.now())
    touched = list(Batch.objects.filter(id__in={places[pk][0] for pk in changed}))
    signals.gold_changed.send(Gold, project=project, batches=touched, places=[places[pk] for pk in changed])
