"""Hands documents to adjudicators, as worksheets that start from the pool of everyone's annotations."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q

from annotator import history, signals
from annotator.actions.gold import store_gold
from annotator.actions.new_worksheets import NewWorksheet, add_worksheets
from annotator.db.bulk import insert_rows
from annotator.errors import InputError
from annotator.models import (
    UNFINISHED,
    Assignment,
    Batch,
    Condition,
    Gold,
    HistoryEntry,
    Project,
    Purpose,
    User,
    Worksheet,
)
from annotator.models.work import JUDGING
from annotator.progress import ProgressCallback
from annotator.queries.assignable import check_present
from annotator.queries.finding import numbered_batches
from curation.gold import following
from curation.gold.by_unanimity import is_disputed, unanimous_gold
from curation.gold.rules.pool import pool
from curation.history import AdjudicationStarted
from curation.models import Pool
from curation.work import Documents, DocumentWork, pages_of, work_on

UNDECIDED, DIFFERING, SHARED = "undecided", "differing", "shared"
PEOPLES_DECISIONS = (Gold.Origin.ADJUDICATED, Gold.Origin.IMPORTED, Gold.Origin.REVIEWED)


@dataclass
class HandedOut:
    """What came of starting an adjudication."""

    documents: int = 0
    unanimous: int = 0  # these needed no adjudicator, and went straight into the gold
    in_progress: int = 0  # left for later, since someone has yet to label them
    assignments: list[Assignment] = field(default_factory=list)
    entry: HistoryEntry | None = None

    def counts(self) -> dict[str, int]:
        return {"documents": self.documents, "unanimous": self.unanimous, "in_progress": self.in_progress}


def start_adjudication(
    project: Project,
    *,
    adjudicators: Sequence[User],
    batches: Sequence[int] = (),
    documents: str = DIFFERING,
    blind: bool = True,
    again: bool = False,
    note: str = "",
    so_far: HandedOut | None = None,
    after_page: Callable[[HandedOut], None] = lambda handed: None,
    progress: ProgressCallback | None = None,
) -> HandedOut:
    """Each adjudicator gets every chosen document that is not being adjudicated already.

    A job keeps what `after_page` gives it, inside each transaction, and goes on from that as `so_far`.
    """
    chosen = {batch.id: batch for batch in numbered_batches(project, batches)}
    handed = so_far or HandedOut()
    earlier = list(handed.assignments)
    touched = {one.batch_id: chosen[one.batch_id] for one in earlier}
    try:
        for page in pages_of(list(chosen.values()), progress):
            page = page.exclude(worksheets__assignment__in=earlier) if earlier else page
            page, overtaken = _narrowed(page, documents, again)
            # The pools are made outside the transaction, which annotators' saves wait for on SQLite.
            pools = {pk: _Pooled(project, work, blind, pk in overtaken) for pk, work in work_on(project, page).items()}
            with transaction.atomic():
                project.lock()
                check_present(project, adjudicators, field="adjudicators")
                for batch, sheets in _choose(project, page, pools, documents, handed).items():
                    touched[batch] = chosen[batch]
                    if not (seats := _still_seated(batch, handed)):
                        seats = _seat(chosen[batch], adjudicators, blind, note)
                        handed.assignments += seats
                    for assignment in seats:
                        add_worksheets(assignment, sheets)
                    digests = [(pk, pools[pk].work.digest) for pk, *_ in sheets]
                    insert_rows(Pool, ["document", "digest"], digests, round=seats[0].round)
                    handed.documents += len(sheets)
                if handed.documents or handed.unanimous:
                    numbers, names = [one.number for one in touched.values()], [one.username for one in adjudicators]
                    entry = AdjudicationStarted(numbers, names, handed.documents, handed.unanimous)
                    handed.entry = history.record(project, entry, replacing=handed.entry)
                after_page(handed)
    finally:  # what was handed out before a stop stays so
        if touched:
            signals.work_assigned.send(Assignment, project=project, batches=list(touched.values()))
    if not handed.documents and not handed.unanimous:
        waiting = f" Documents that someone is still labelling: {handed.in_progress:,}." if handed.in_progress else ""
        raise InputError(f"No such documents are left to adjudicate.{waiting}", field="documents")
    return handed


def _narrowed(page: Documents, which: str, again: bool) -> tuple[Documents, set[int]]:
    """The documents that may be handed out, and those of them whose work has changed since they were adjudicated."""
    overtaken = Gold.objects.filter(document__in=page, origin=Gold.Origin.ADJUDICATED).outdated()
    open_again = set(overtaken.values_list("pk", flat=True))
    if which == UNDECIDED:
        page = page.filter(Q(gold__origin=Gold.Origin.UNDECIDED) | Q(id__in=open_again))
    elif not again:
        page = page.filter(~Q(gold__origin__in=PEOPLES_DECISIONS) | Q(id__in=open_again))
    return page, open_again


class _Pooled:
    def __init__(self, project: Project, work: DocumentWork, blind: bool, is_overtaken: bool) -> None:
        self.work, self.candidates = work, work.candidates()
        self.shown = pool(self.candidates, project.scheme, blind=blind)
        self.disputed = is_disputed(project, work, self.candidates)
        self.is_overtaken = is_overtaken  # it was adjudicated, and the work has changed since


def _choose(
    project: Project, page: Documents, pools: dict[int, _Pooled], which: str, handed: HandedOut
) -> dict[int, list[NewWorksheet]]:
    """The worksheets to hand out, by batch. What all annotators agree on becomes gold instead."""
    taken = Worksheet.objects.filter(document=OuterRef("pk"), purpose__in=JUDGING, state__in=UNFINISHED)
    sheets: dict[int, list[NewWorksheet]] = defaultdict(list)
    unanimous = {}
    for pk, origin, reopened in page.exclude(Exists(taken)).values_list("id", "gold__origin", "gold__reopened"):
        if not (own := pools.get(pk)):
            continue
        if len(own.work.spans) < 2 and origin != Gold.Origin.UNDECIDED and not own.is_overtaken:
            continue
        if own.work.in_progress:
            handed.in_progress += 1
        elif which != DIFFERING or own.disputed or reopened or own.is_overtaken:
            sheets[own.work.batch].append((pk, own.work.position, Condition.ASSISTED, own.shown))
        elif origin not in (*PEOPLES_DECISIONS, Gold.Origin.RULE) and len(own.work.spans) > 1:
            unanimous[pk] = unanimous_gold(project, own.work, own.candidates)
    if unanimous:
        store_gold(project, unanimous)
        following.after_writing(project, list(unanimous))
    handed.unanimous += len(unanimous)
    return sheets


def _still_seated(batch: int, handed: HandedOut) -> list[Assignment]:
    """The batch's assignments of this hand-out. Between two pages, a lead may have taken one back."""
    ids = [one.id for one in handed.assignments if one.batch_id == batch]
    return list(Assignment.objects.filter(id__in=ids).order_by("id"))


def _seat(batch: Batch, people: Sequence[User], blind: bool, note: str) -> list[Assignment]:
    """Starts the batch's next panel, with an assignment for each adjudicator."""
    panel = batch.panels.create(round=(batch.panels.aggregate(last=Max("round"))["last"] or 0) + 1, blind=blind)
    details = {"round": panel.round, "purpose": Purpose.ADJUDICATION, "condition": Condition.ASSISTED, "note": note}
    return [batch.assignments.create(user=person, **details) for person in people]
