"""Turns adjudicators' finished worksheets into gold, or into a consensus worksheet where they differ.

All of it follows from the worksheets of a document's latest panel, so it can be worked out again at any time.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from annotator.actions.assigning import add_worksheets
from annotator.actions.gold import NewGold, lock_documents, store_gold
from annotator.actions.labelling import SavedChange
from annotator.models import UNFINISHED, Assignment, Batch, Condition, Gold, Project, Purpose, State, Worksheet
from metrics.gold.adjudicating import JUDGING
from metrics.gold.reading import DOCUMENTS_A_PAGE, DocumentWork, work_behind
from metrics.measures.gold import reasons
from metrics.measures.gold.pool import as_gold, differ, pool
from metrics.measures.gold.votes import Labelled, candidates_of
from metrics.models import Panel


def after_changes(project: Project, saved: list[SavedChange], **signal: Any) -> None:
    """A finished worksheet can still be corrected, so an edit to one counts like a submit."""
    decisive = [sheet for sheet, change in saved if sheet.purpose in JUDGING and change.kind in ("edit", "submit")]
    if documents := {sheet.document_id for sheet in decisive if sheet.state == State.FINISHED}:
        settle(project, documents, call_consensus=True)


def after_assigning(project: Project, batches: Sequence[Batch], **signal: Any) -> None:
    """When one adjudicator's work is taken back, the other's decides."""
    shares = Assignment.objects.filter(batch__in=batches, purpose__in=JUDGING)
    unsettled = Worksheet.objects.filter(assignment__in=shares, state=State.FINISHED).exclude(
        document__gold__origin=Gold.Origin.ADJUDICATED, document__gold__updated_at__gte=F("updated_at")
    )
    documents = sorted(set(unsettled.values_list("document", flat=True)))
    for start in range(0, len(documents), DOCUMENTS_A_PAGE):
        settle(project, documents[start : start + DOCUMENTS_A_PAGE], call_consensus=False)


def judging_sheets(documents: Collection[int]) -> QuerySet[Worksheet]:
    sheets = Worksheet.objects.filter(document__in=documents, purpose__in=JUDGING).exclude(state=State.WITHDRAWN)
    return sheets.order_by("round", "user")


def verdicts_of(project: Project, sheets: Sequence[Worksheet]) -> Labelled:
    """What the adjudicators decided alone, among these worksheets of one document and panel."""
    alone = (sheet for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION)
    return Labelled("", {sheet.user_id: project.scheme.resolved(sheet.spans) for sheet in alone})


@transaction.atomic
def settle(project: Project, documents: Collection[int], *, call_consensus: bool) -> None:
    # Without the lock, two people who finish together could each miss the other's worksheet.
    batches = {batch for batch, _ in lock_documents(list(documents)).values()}
    rounds: dict[int, dict[int, list[Worksheet]]] = defaultdict(lambda: defaultdict(list))
    for sheet in judging_sheets(documents):
        rounds[sheet.document_id][sheet.round].append(sheet)
    latest = [own[max(own)] for own in rounds.values()]
    work = work_behind(project, rounds)
    blind = set(Panel.objects.filter(batch__in=batches, blind=True).values_list("batch", "round"))
    gold = {}
    for sheets in latest:
        some = sheets[0]
        decided = _decision(project, sheets, work[some.document_id], (some.batch_id, some.round) in blind)
        if decided:
            gold[some.document_id] = decided
            _take_back([sheet.id for sheet in sheets if sheet.purpose == Purpose.CONSENSUS])
        elif call_consensus:
            _call_consensus(project, sheets)
    store_gold(project, gold)


def _decision(project: Project, sheets: list[Worksheet], work: DocumentWork, blind: bool) -> NewGold | None:
    together = [sheet for sheet in sheets if sheet.purpose == Purpose.CONSENSUS and sheet.state == State.FINISHED]
    alone = [sheet for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION]
    if together:
        last = max(together, key=lambda sheet: sheet.updated_at or 0)
        spans, kind = project.scheme.resolved(last.spans), reasons.CONSENSUS
        by, note = "the adjudicators together", last.note
    else:
        verdicts = candidates_of(verdicts_of(project, alone))
        if not alone or any(sheet.state != State.FINISHED for sheet in alone) or differ(verdicts, len(alone)):
            return None
        spans, kind = pool(verdicts, blind=False), reasons.ADJUDICATED
        by = "the adjudicator" if len(alone) == 1 else "both adjudicators"
        note = " ".join(filter(None, (sheet.note for sheet in alone)))
    if any(project.scheme.conflicts(spans)):
        return None
    return NewGold(tuple(as_gold(spans, work, kind, by, blind=blind)), Gold.Origin.ADJUDICATED, note)


def _call_consensus(project: Project, sheets: list[Worksheet]) -> None:
    """Both get the document, so that either can record what they agree on."""
    alone = [sheet for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION]
    if len(alone) < 2 or any(sheet.state != State.FINISHED for sheet in alone):
        return
    shown = pool(candidates_of(verdicts_of(project, alone)), blind=False)
    called = {sheet.user_id: sheet.id for sheet in sheets if sheet.purpose == Purpose.CONSENSUS}
    Worksheet.objects.filter(id__in=called.values(), state=State.WAITING).update(shown=shown)
    for sheet in (sheet for sheet in alone if sheet.user_id not in called):
        share = {"batch_id": sheet.batch_id, "user_id": sheet.user_id, "round": sheet.round}
        assignment, _ = Assignment.objects.get_or_create(
            **share, purpose=Purpose.CONSENSUS, defaults={"condition": Condition.ASSISTED}
        )
        add_worksheets(assignment, [(sheet.document_id, sheet.position, Condition.ASSISTED, shown)])


def _take_back(ids: list[int]) -> None:
    """Consensus worksheets that are no longer needed. One that its owner is saving this moment is left to them."""
    if ids:
        unneeded = Worksheet.objects.filter(id__in=ids, state__in=(*UNFINISHED, State.SKIPPED))
        free = list(unneeded.select_for_update(skip_locked=True, no_key=True).values_list("id", flat=True))
        Worksheet.objects.filter(id__in=free, state=State.WAITING).delete()
        Worksheet.objects.filter(id__in=free).update(state=State.WITHDRAWN)
