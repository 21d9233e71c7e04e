"""Stores a correction, all or nothing.

Everything is worked out and encoded beforehand, so the one transaction only writes. It works out again just the
documents whose gold has changed meanwhile.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from msgspec import Raw, json

from annotator import history
from annotator.actions import incomplete_gold
from annotator.actions.gold import DocumentPlaces, NewGold, announce_change, lock_documents
from annotator.db.bulk import insert_rows, update_rows
from annotator.models import Gold, Project
from annotator.progress import ProgressCallback
from annotator.text import Annotations
from annotator.text.edits import Edit
from curation.corrections.reading import STAMP, STARTING_RULE, HeldGold, paged
from curation.gold import following
from curation.history import CorrectionUndone, GoldCorrected
from curation.models import Correction, GoldStep

IDS_A_QUERY = 5000
A_SITTING = timedelta(minutes=10)

# project, correction, documents (their ids). It is sent inside the transaction, after `signals.gold_changed`.
corrected = Signal()


class Outcome(NamedTuple):
    """What a correction makes of one document's gold, ready to be written."""

    held: HeldGold
    edits: Raw
    own_edits: int
    annotations: Raw
    uncorrected: Raw | None

    @classmethod
    def of(cls, held: HeldGold, edits: Sequence[Edit], result: Annotations, *, is_corrected: bool = True) -> "Outcome":
        now, made = (Raw(json.encode(one.compact())) for one in (result, held.as_made))
        own = sum(not edit.derived for edit in edits)
        return cls(held, Raw(json.encode(edits)), own, now, made if is_corrected else None)


Planner = Callable[[list[int]], Mapping[int, Outcome]]  # of a page of documents


def write(
    correction: Correction,
    documents: Collection[int],
    plan: Planner,
    progress: ProgressCallback,
    last_check: Callable[[], None] = lambda: None,
) -> Correction:
    """Stores the unsaved correction with what `plan` makes of each document, unless its token is known already.

    `last_check` runs inside the transaction, before anything is written.
    """
    project, scheme = correction.project, correction.project.scheme
    sent_before = project.corrections.filter(token=correction.token)
    if known := sent_before.first():
        return known
    outcomes: dict[int, Outcome] = {}
    for page in paged(documents):
        outcomes |= plan(page)
        progress(len(outcomes), len(documents))
    with transaction.atomic():
        project.lock()
        if known := sent_before.first():
            return known
        places: DocumentPlaces = {}
        stamps: dict[int, str] = {}
        for page in paged(documents, IDS_A_QUERY):
            places |= lock_documents(page)
            stamps.update(Gold.objects.filter(pk__in=page).values_list("pk", STAMP))
        unchanged = (pk for pk in places if pk in outcomes and outcomes[pk].held.stamp == stamps.get(pk))
        outcomes = {pk: outcomes[pk] for pk in unchanged} if project.scheme == scheme else {}
        for page in paged(places.keys() - outcomes.keys()):
            outcomes |= plan(page)
        last_check()
        correction.documents, correction.edits = len(outcomes), sum(one.own_edits for one in outcomes.values())
        correction.at = timezone.now()
        correction.save()
        _store(project, correction, outcomes)
        _record(project, correction, outcomes)
        announce_change(project, places)
        corrected.send(Correction, project=project, correction=correction, documents=list(outcomes))
    return correction


def _record(project: Project, correction: Correction, documents: Collection[int]) -> None:
    """A person's run of edits to one document is one entry in History, with the number of the first."""
    if correction.undoes_id:
        history.record(project, CorrectionUndone(correction.undoes_id, len(documents)))
        return
    same = {"user": correction.user_id, "kind": correction.kind, "documents": 1, "at__gt": correction.at - A_SITTING}
    previous = project.corrections.filter(id__lt=correction.id).order_by("-id").values("id")[:1]
    run = project.corrections.filter(id__in=previous, **same)
    if len(documents) != 1 or not run.filter(steps__document__in=list(documents)).exists():
        history.record(project, GoldCorrected(correction.id, len(documents)))


def _store(project: Project, correction: Correction, outcomes: Mapping[int, Outcome]) -> None:
    store_starting_gold(project, {pk: one.held.unstored for pk, one in outcomes.items() if one.held.unstored})
    steps = [(pk, one.edits, one.held.uncorrected is None) for pk, one in outcomes.items()]
    insert_rows(GoldStep, ["document", "edits", "begins"], steps, correction=correction, at=correction.at)
    rows = [(one.annotations, one.uncorrected, pk) for pk, one in outcomes.items()]
    update_rows(Gold, ["annotations", "uncorrected"], rows)
    gold = Gold.objects.filter(pk__in=correction.steps.values("document"))  # far quicker than sending their ids
    gold.update(updated_at=correction.at)
    incomplete_gold.after_correcting(project, gold)
    if correction.undoes_id:
        drop_starting_gold(project, gold)


def drop_starting_gold(project: Project, gold: QuerySet[Gold]) -> None:
    """Gold that was stored only to be corrected or accepted goes once it is neither."""
    if rule := project.gold_rules.filter(choices=STARTING_RULE).first():
        gold.filter(uncorrected=None, rule=rule).exclude(origin=Gold.Origin.REVIEWED).delete()


def store_starting_gold(project: Project, by_document: Mapping[int, NewGold]) -> None:
    """Stores what `held_gold` gave for documents that have no gold. They must be locked."""
    if not by_document:
        return
    rule = project.gold_rules.get_or_create(choices=STARTING_RULE)[0]
    rows = [(pk, *gold._replace(rule_id=rule.id)) for pk, gold in by_document.items()]
    insert_rows(Gold, ["document", *NewGold._fields], rows)
    for page in paged(by_document, IDS_A_QUERY):
        following.after_writing(project, page)
