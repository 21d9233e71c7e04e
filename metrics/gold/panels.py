"""Hands documents to adjudicators, as worksheets that start from the pool of everyone's spans."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max

from annotator import signals
from annotator.actions.assigning import Sheet, add_worksheets
from annotator.actions.finding import numbered_batches
from annotator.actions.gold import PEOPLES_DECISIONS, REOPENED, NewGold, store_gold
from annotator.errors import InputError
from annotator.models import UNFINISHED, Assignment, Batch, Condition, Gold, Project, Purpose, User
from metrics.gold.work import DocumentWork, pages_of_work
from metrics.measures.gold import reasons
from metrics.measures.gold.pool import differs, forbidden_pair, pool

JUDGING = (Purpose.ADJUDICATION, Purpose.CONSENSUS)
UNDECIDED, DIFFERING, SHARED = "undecided", "differing", "shared"


@dataclass
class HandedOut:
    documents: int = 0
    unanimous: int = 0  # these needed no adjudicator, and went straight into the gold
    in_progress: int = 0  # left for later, since someone has yet to label them


def start_adjudication(
    project: Project,
    *,
    adjudicators: Sequence[User],
    batches: Sequence[int] = (),
    documents: str = DIFFERING,
    blind: bool = True,
    again: bool = False,
    note: str = "",
) -> HandedOut:
    """Each adjudicator gets every chosen document that is not being adjudicated already."""
    handed = HandedOut()
    for batch in numbered_batches(project, batches):
        # A transaction a batch keeps SQLite free for the annotators' saves.
        with transaction.atomic():
            project.lock()
            if chosen := _choose(project, batch, documents, again, handed):
                sheets = [(one.id, one.position, Condition.ASSISTED, pool(one, blind=blind)) for one in chosen]
                _seat(project, batch, adjudicators, sheets, blind, note)
                handed.documents += len(chosen)
    if not handed.documents and not handed.unanimous:
        waiting = f" Documents that someone is still labelling: {handed.in_progress:,}." if handed.in_progress else ""
        raise InputError(f"No such documents are left to adjudicate.{waiting}", field="documents")
    return handed


def _choose(project: Project, batch: Batch, which: str, again: bool, handed: HandedOut) -> list[DocumentWork]:
    origins = dict(Gold.objects.filter(document__batch=batch).values_list("pk", "origin"))
    taken = set(batch.worksheets.filter(purpose__in=JUDGING, state__in=UNFINISHED).values_list("document", flat=True))
    reopened = set(Gold.objects.filter(document__batch=batch, note=REOPENED).values_list("pk", flat=True))
    chosen, unanimous = [], {}
    for work in (work for page in pages_of_work(project, [batch]) for work in page):
        origin = origins.get(work.id)
        wanted = origin == Gold.Origin.UNDECIDED or (which != UNDECIDED and len(work.spans) > 1)
        if not wanted or work.id in taken or (origin in PEOPLES_DECISIONS and not again):
            continue
        in_doubt = work.id in reopened or differs(work) or forbidden_pair(pool(work, blind=True), project.scheme)
        if work.in_progress:
            handed.in_progress += 1
        elif which != DIFFERING or in_doubt:
            chosen.append(work)
        elif origin not in (*PEOPLES_DECISIONS, Gold.Origin.RULE):
            unanimous[work.id] = _unanimous(work)
    store_gold(project, unanimous)
    handed.unanimous += len(unanimous)
    return chosen


def _unanimous(work: DocumentWork) -> NewGold:
    votes = f"all {len(work.spans)} annotators"
    spans = (reasons.because(span, reasons.UNANIMOUS, votes) for span in pool(work, blind=False))
    return NewGold(tuple(spans), Gold.Origin.RULE, reasons.UNANIMOUS)


def _seat(
    project: Project, batch: Batch, people: Sequence[User], sheets: Sequence[Sheet], blind: bool, note: str
) -> None:
    panel = batch.panels.create(round=(batch.panels.aggregate(last=Max("round"))["last"] or 0) + 1, blind=blind)
    details = {"round": panel.round, "purpose": Purpose.ADJUDICATION, "condition": Condition.ASSISTED, "note": note}
    for person in people:
        add_worksheets(batch.assignments.create(user=person, **details), sheets)
    signals.work_assigned.send(Assignment, project=project, batches=[batch])
