"""Writes the gold of documents that the project already has."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from annotator import signals
from annotator.models import Batch, Gold, Project, StoredDocument
from annotator.models.bulk import insert_rows
from annotator.text import Span

PEOPLES_DECISIONS = (Gold.Origin.ADJUDICATED, Gold.Origin.IMPORTED)


class NewGold(NamedTuple):
    spans: tuple[Span, ...]
    origin: str
    note: str = ""  # the rule and its settings, or what the adjudicators wrote


@transaction.atomic
def store_gold(project: Project, by_document: Mapping[int, NewGold | None]) -> None:
    """None removes a document's gold. Only an adjudication replaces gold that was adjudicated or imported."""
    places = lock_documents(list(by_document))
    rows: Any = Gold.objects.filter(document__in=list(places)).values_list("pk", "spans", "origin", "note")
    held = {pk: NewGold(*gold) for pk, *gold in rows}
    changed = {pk: by_document[pk] for pk in places if _replaces(by_document[pk], held.get(pk))}
    if not changed:
        return
    Gold.objects.filter(document__in=[pk for pk in changed if pk in held]).delete()
    written = [(pk, *gold) for pk, gold in changed.items() if gold]
    insert_rows(Gold, ["document", *NewGold._fields], written, updated_at=timezone.now())
    touched = list(Batch.objects.filter(id__in={places[pk][0] for pk in changed}))
    signals.gold_changed.send(Gold, project=project, batches=touched, places=[places[pk] for pk in changed])


def lock_documents(ids: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Makes other decisions on these documents wait for this transaction. Gives each one's batch and position."""
    documents = StoredDocument.objects.filter(id__in=ids).order_by("id").select_for_update(no_key=True)
    return {pk: (batch, position) for pk, batch, position in documents.values_list("id", "batch", "position")}


def _replaces(new: NewGold | None, old: NewGold | None) -> bool:
    if old and old.origin in PEOPLES_DECISIONS:
        return new is not None and new.origin == Gold.Origin.ADJUDICATED and new != old
    return new != old
