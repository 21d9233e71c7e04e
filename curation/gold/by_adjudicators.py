"""Turns adjudicators' finished worksheets into gold, or into a consensus worksheet where they differ.

All of it follows from the worksheets of a document's latest panel, so it can be worked out again at any time. Gold is
adjudicated for just as long as that panel has a decision.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator import history
from annotator.actions.gold import ADJUDICATORS, NewGold, lock_documents, store_decisions
from annotator.actions.new_worksheets import add_worksheets
from annotator.actions.saving import SavedChange
from annotator.chunks import chunked
from annotator.models import UNFINISHED, Assignment, Batch, Condition, Gold, Project, Purpose, State, Worksheet
from annotator.models.gold import AS_MADE, NEVER_CURRENT
from annotator.models.work import JUDGING
from annotator.text import Annotations
from annotator.text.annotations import NOTHING
from curation.gold.rules import reasons
from curation.gold.rules.pool import as_gold, awaiting_ids, differ, pool, with_known_parts
from curation.gold.rules.rivals import breaks_scheme, clashes
from curation.gold.rules.votes import MarkedText
from curation.history import DecisionsKept
from curation.models import Panel, Pool
from curation.work import DOCUMENTS_A_PAGE, DocumentWork, work_behind


def after_changes(project: Project, saved: list[SavedChange], **signal: Any) -> None:
    """Decides again the documents on which an adjudicator has finished, changed or reopened a worksheet."""
    if decisive := [one for one in saved if one.worksheet.purpose in JUDGING and one.changes_finished_work]:
        documents = lock_documents([sheet.document_id for sheet, _ in decisive])
        for sheet, change in decisive:
            if sheet.purpose == Purpose.ADJUDICATION and change.kind != "submit":
                _void_consensus(sheet)
        update_gold(project, documents, call_consensus=True)


def after_assigning(project: Project, batches: Sequence[Batch], **signal: Any) -> None:
    """Follows work that is handed out or taken back.

    When one adjudicator's work is taken back, the other's decides. What is handed out again is open again.
    """
    judged = Worksheet.objects.filter(assignment__in=Assignment.objects.filter(batch__in=batches, purpose__in=JUDGING))
    is_adjudicated = Q(document__gold__origin=Gold.Origin.ADJUDICATED)
    moved = judged.filter(Q(state=State.FINISHED) & ~is_adjudicated | Q(state__in=UNFINISHED) & is_adjudicated)
    reopened = Gold.objects.filter(document__batch__in=batches).exclude(reopened="")
    documents = sorted({*moved.values_list("document", flat=True), *reopened.values_list("pk", flat=True)})
    for page in chunked(documents, DOCUMENTS_A_PAGE):
        update_gold(project, page, call_consensus=False)


@transaction.atomic
def keep_decisions(project: Project, *, documents: Sequence[int]) -> int:
    """Lets outdated adjudications hold for the work as it is now, and returns how many documents had one."""
    lock_documents(documents)
    overtaken = Gold.objects.of(project).filter(pk__in=documents, origin=Gold.Origin.ADJUDICATED).outdated()
    works = work_behind(project, overtaken.values_list("pk", flat=True))
    for pk, sheets in _latest_panels(works).items():
        Pool.objects.filter(document=pk, round=sheets[0].round).update(digest=works[pk].digest, kept=True)
    update_gold(project, works, call_consensus=False)
    if works:
        history.record(project, DecisionsKept(len(works)))
    return len(works)


def judging_sheets(documents: Collection[int]) -> QuerySet[Worksheet]:
    """The adjudication and consensus worksheets of these documents, of every panel, but for withdrawn ones."""
    sheets = Worksheet.objects.filter(document__in=list(documents), purpose__in=JUDGING).exclude(state=State.WITHDRAWN)
    return sheets.order_by("round", "user")


def decided_alone(project: Project, sheets: Sequence[Worksheet]) -> MarkedText:
    """What the adjudicators decided alone, among these worksheets of one document and panel."""
    alone = (sheet for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION)
    decided = {sheet.user_id: project.scheme.resolved(sheet.annotations) for sheet in alone}
    return MarkedText.of("", decided).spell_ids_alike(project.scheme)


def recorded_consensus(sheets: Sequence[Worksheet]) -> list[Worksheet]:
    """The finished consensus worksheets among these, the latest last. `consensus.check` keeps them equal."""
    together = (sheet for sheet in sheets if sheet.purpose == Purpose.CONSENSUS and sheet.state == State.FINISHED)
    return sorted(together, key=lambda sheet: sheet.finished_at or 0)


@transaction.atomic
def update_gold(project: Project, documents: Collection[int], *, call_consensus: bool) -> None:
    """Stores the gold that each document's latest panel has decided, or reopens it if that has no decision.

    With `call_consensus`, two adjudicators who have finished and differ are given a consensus worksheet.
    """
    # Without the lock, two people who finish together could each miss the other's worksheet.
    places = lock_documents(list(documents))
    panels, works = _latest_panels(places), work_behind(project, places)
    batches = {batch for batch, _ in places.values()}
    blind = set(Panel.objects.filter(batch__in=batches, blind=True).values_list("batch", "round"))
    pools = {(one.document_id, one.round): one for one in Pool.objects.filter(document__in=list(places))}
    held = dict(Gold.objects.filter(ADJUDICATORS, pk__in=list(places)).values_list("pk", AS_MADE))
    gold = {}
    for pk, work in works.items():
        if not (sheets := panels.get(pk)):
            if pk in held:  # all of the panel's work was taken back, so a rule may decide again
                gold[pk] = NewGold(NOTHING, Gold.Origin.UNDECIDED, made_from=work.checksum)
            continue
        pooled = _pooled(project, sheets, work, held.get(pk, NOTHING), blind=(work.batch, sheets[0].round) in blind)
        decided = _decision(project, sheets, pooled)
        if decided and _stands(project, decided.annotations, given := pools[pk, sheets[0].round], work):
            is_current = _holds(given, pooled, work)
            whole = with_known_parts(decided.annotations, work.candidates())
            gold[pk] = decided._replace(annotations=whole, made_from=work.checksum if is_current else NEVER_CURRENT)
            _take_back([sheet.id for sheet in sheets if sheet.purpose == Purpose.CONSENSUS])
            continue
        if decided or pk in held:
            why = Gold.Reopened.LABELS if decided else Gold.Reopened.ADJUDICATORS
            kept = _without_clashes(project, decided.annotations if decided else held[pk])
            gold[pk] = NewGold(kept, Gold.Origin.UNDECIDED, made_from=work.checksum, reopened=why)
        if call_consensus:
            _call_consensus(project, sheets)
    store_decisions(project, gold)


def _latest_panels(documents: Collection[int]) -> dict[int, list[Worksheet]]:
    rounds: dict[int, dict[int, list[Worksheet]]] = defaultdict(lambda: defaultdict(list))
    for sheet in judging_sheets(documents):
        rounds[sheet.document_id][sheet.round].append(sheet)
    return {pk: own[max(own)] for pk, own in rounds.items()}


def _pooled(
    project: Project, sheets: list[Worksheet], work: DocumentWork, held: Annotations, *, blind: bool
) -> Annotations:
    """What the adjudicators were shown, with only the concepts that a blind pool hid. The work may lack some by now."""
    shown = next((sheet.shown for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION), None) or NOTHING
    scheme, hidden = project.scheme, {}
    shown = scheme.resolved(shown)
    if blind:  # the pool itself tells whose ids it had, since a label may have come to ask for them later
        in_view = {span.label for span in shown.spans if span.concept}
        known = (*scheme.resolved(held).spans, *pool(work.candidates(), scheme).spans)
        hidden = {span.key: span.concept for span in known if span.label not in in_view}
    return shown.map_spans(lambda span: span.replace(concept=hidden.get(span.key, "")))


def _stands(project: Project, decided: Annotations, given: Pool, work: DocumentWork) -> bool:
    """Whether it meets today's scheme. One from before a label asked for ids may have passed over those that differ."""
    if breaks_scheme(project.scheme, decided):
        return False
    is_same_work = not given.kept and given.digest == work.digest
    return not (is_same_work and awaiting_ids(decided, work.candidates(), project.scheme))


def _holds(given: Pool, pooled: Annotations, work: DocumentWork) -> bool:
    """Whether the adjudicators were given the work as it is now.

    Undoing a merge of labels changes the pool too, and so may giving a relation label its direction back.
    """
    then, now = {one.key for one in pooled.all}, {one.annotation.key for one in work.candidates()}
    return given.digest == work.digest and (given.kept or then == now)


def _decision(project: Project, sheets: list[Worksheet], pooled: Annotations) -> NewGold | None:
    """The panel's gold: its consensus, or what all decided alike alone. None while there is neither."""
    alone = [sheet for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION]
    if together := recorded_consensus(sheets):
        decided = project.scheme.resolved(together[-1].annotations)
        kind, by = reasons.CONSENSUS, "the adjudicators together"
    else:
        candidates = decided_alone(project, alone).candidates()
        is_finished = alone and all(sheet.state == State.FINISHED for sheet in alone)
        if not is_finished or differ(candidates, len(alone), project.scheme):
            return None
        decided, kind = pool(candidates, project.scheme), reasons.ADJUDICATED
        by = "the adjudicator" if len(alone) == 1 else "both adjudicators"
    note = " ".join(dict.fromkeys(sheet.note for sheet in together or alone if sheet.note))
    return NewGold(as_gold(decided, pooled, kind, by), Gold.Origin.ADJUDICATED, note)


def _without_clashes(project: Project, stored: Annotations) -> Annotations:
    today = project.scheme.resolved(stored)
    clashing = {one.key for pair in clashes(project.scheme, today) for one in pair}
    rest = today.map_spans(lambda span: None if span.key in clashing else span)
    return Annotations(rest.spans, rest.relations, tuple(one for one in rest.categories if one.key not in clashing))


def _void_consensus(changed: Worksheet) -> None:
    """Reopens a consensus that rested on this adjudicator's earlier decision. Its annotations and note stay."""
    recorded = judging_sheets([changed.document_id]).filter(round=changed.round, purpose=Purpose.CONSENSUS)
    recorded.filter(state=State.FINISHED).update(state=State.OPEN, finished_at=None)


def _call_consensus(project: Project, sheets: list[Worksheet]) -> None:
    """Gives both adjudicators the document, unless they have left, so that either can record what they agree on."""
    alone = [sheet for sheet in sheets if sheet.purpose == Purpose.ADJUDICATION]
    if len(alone) < 2 or any(sheet.state != State.FINISHED for sheet in alone):
        return
    shown = pool(decided_alone(project, alone).candidates(), project.scheme)
    called = {sheet.user_id: sheet.id for sheet in sheets if sheet.purpose == Purpose.CONSENSUS}
    Worksheet.objects.filter(id__in=called.values(), state=State.WAITING).update(shown=shown)
    passed_over = {*called, *project.memberships.gone().values_list("user", flat=True)}
    for sheet in (sheet for sheet in alone if sheet.user_id not in passed_over):
        share = {"batch_id": sheet.batch_id, "user_id": sheet.user_id, "round": sheet.round}
        assignment, _ = Assignment.objects.get_or_create(
            **share, purpose=Purpose.CONSENSUS, defaults={"condition": Condition.ASSISTED}
        )
        add_worksheets(assignment, [(sheet.document_id, sheet.position, Condition.ASSISTED, shown)])


def _take_back(ids: list[int]) -> None:
    """Takes back consensus worksheets that are not needed. One that its owner is saving this moment is left."""
    if ids:
        unneeded = Worksheet.objects.filter(id__in=ids, state__in=(*UNFINISHED, State.SKIPPED))
        free = list(unneeded.select_for_update(skip_locked=True, no_key=True).values_list("id", flat=True))
        Worksheet.objects.filter(id__in=free, state=State.WAITING).delete()
        Worksheet.objects.filter(id__in=free).update(state=State.WITHDRAWN)
