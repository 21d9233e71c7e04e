"""Hands worksheets to an annotator, and saves what they do with them."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Meta, Struct, structs

from annotator import signals
from annotator.errors import InputError
from annotator.models import (
    AppliedChange,
    Assignment,
    Condition,
    Job,
    Project,
    Purpose,
    State,
    StoredDocument,
    User,
    Worksheet,
)
from annotator.models.bulk import insert_rows, update_rows
from annotator.models.prepared import prepared
from annotator.text import Scheme, Span
from annotator.text.edits import Edit, EditConflict, apply_edits
from annotator.text.gestures import as_stored, check_overlaps

RowId = Annotated[int, Meta(ge=0, le=2**53)]
Milliseconds = Annotated[int, Meta(ge=0, le=24 * 3600 * 1000)]


class Change(Struct, frozen=True):
    """One gesture, with the time that was spent on the document since the one before.

    `gesture` is what was done and with what, such as "resize keys". `revision` is the one that it was made on: each
    applied change of the kind "edit" raises it by one.
    """

    id: Annotated[str, Meta(pattern=r"^[\w.:-]{1,64}\Z")]
    worksheet: RowId
    kind: Literal["edit", "submit", "skip", "time", "lookup"]
    revision: int = 0
    gesture: Annotated[str, Meta(pattern=r"^[\w -]{0,40}\Z")] = ""
    edits: tuple[Edit, ...] = ()
    at: Annotated[datetime, Meta(tz=True)] | None = None  # by the browser's clock
    active_ms: Milliseconds = 0
    verification_ms: Milliseconds = 0
    note: Annotated[str, Meta(max_length=5000, pattern=r"^[^\x00]*\Z")] = ""


class Outcome(Struct):
    id: str
    status: Literal["applied", "duplicate", "stale", "refused"]
    revision: int
    reason: str = ""  # why it was refused


class SavedChange(NamedTuple):
    worksheet: Worksheet  # as it is after all of the request's changes
    change: Change


class Rules(NamedTuple):
    """What sets the worksheets of one purpose apart."""

    extras: Callable[[Project, Sequence[Worksheet]], dict[int, Any]] | None = None  # for the page, by worksheet id
    check: Callable[[Worksheet, Change], None] | None = None  # refuses a change with an InputError


PURPOSE_RULES: dict[str, Rules] = {}  # filled by the apps above


@transaction.atomic
def open_worksheets(assignment: Assignment, wanted: QuerySet[Worksheet], count: int) -> list[Worksheet]:
    """The first `count` of the wanted worksheets, ready to show. It stops at one that is still being pre-annotated."""
    return _opened(assignment, list(_to_open(assignment, wanted)[:count]))


@transaction.atomic(savepoint=False)
def open_by_id(assignment: Assignment, ids: Collection[int]) -> list[Worksheet]:
    """The same for those with these ids, in their order in the batch."""
    return _opened(assignment, _to_open_by_id(assignment, ids))


def _to_open(assignment: Assignment, wanted: QuerySet[Worksheet]) -> QuerySet[Worksheet]:
    return wanted.filter(assignment=assignment).select_related("document").select_for_update(no_key=True)


@prepared
def _to_open_by_id(assignment: Assignment, ids: Collection[int]) -> QuerySet[Worksheet]:
    wanted = Worksheet.objects.filter(id__in=ids).exclude(state=State.WITHDRAWN)
    return _to_open(assignment, wanted.order_by("position"))


def _opened(assignment: Assignment, worksheets: list[Worksheet]) -> list[Worksheet]:
    unready = [index for index, sheet in enumerate(worksheets) if _awaits_suggestions(sheet)]
    if unready and Job.objects.active().filter(batch=assignment.batch_id).exists():
        worksheets = worksheets[: unready[0]]
    fresh = [sheet for sheet in worksheets if sheet.state == State.WAITING]
    if fresh:
        earlier = _last_round(assignment, fresh)
        for sheet in fresh:
            if sheet.shown is None:
                sheet.shown = earlier.get(sheet.document_id)
            if sheet.shown is None:
                if sheet.document.suggestions is None:  # pre-annotation failed, so this is no assisted work
                    sheet.condition = Condition.SCRATCH
                sheet.shown = sheet.document.suggestions if sheet.condition == Condition.ASSISTED else ()
            sheet.spans, sheet.state = sheet.shown or (), State.OPEN
        _write(fresh, ["shown", "spans", "state", "condition"])
        update_rows(StoredDocument, ["frozen"], [(True, one.document_id) for one in fresh if not one.document.frozen])
    return worksheets


def _awaits_suggestions(sheet: Worksheet) -> bool:
    return sheet.shown is None and sheet.document.suggestions is None and not sheet.document.frozen


def _last_round(assignment: Assignment, worksheets: list[Worksheet]) -> dict[int, tuple[Span, ...]]:
    if assignment.round == 1:
        return {}
    documents = [sheet.document_id for sheet in worksheets]
    finished = Worksheet.objects.final().filter(user=assignment.user_id, document__in=documents)
    return {sheet.document_id: sheet.spans for sheet in finished.only("document", "spans")}


@prepared
def _own_worksheets(project: Project, user: User, ids: Collection[int]) -> QuerySet[Worksheet]:
    own = Worksheet.objects.filter(user=user, batch__project=project, id__in=ids).exclude(state=State.WAITING)
    return own.select_related("document").select_for_update(of=["self"], no_key=True).order_by("id")


@prepared
def _applied(worksheets: Collection[int], change_ids: Collection[str]) -> QuerySet[AppliedChange, tuple[int, str]]:
    known = AppliedChange.objects.filter(worksheet__in=worksheets, change_id__in=change_ids)
    return known.values_list("worksheet", "change_id")


@transaction.atomic(savepoint=False)
def save_changes(project: Project, user: User, changes: Sequence[Change]) -> list[Outcome]:
    """Applies each change once. One from a stale revision changes nothing, nor do those after it on its worksheet.

    A change that can never apply is refused by itself, so that it does not hold up the others in a browser's outbox.
    """
    worksheets = {sheet.id: sheet for sheet in _own_worksheets(project, user, {c.worksheet for c in changes})}
    applied = set(_applied(list(worksheets), [change.id for change in changes]))
    stale: set[int] = set()
    outcomes, saved = [], []
    for change in changes:
        sheet = worksheets.get(change.worksheet)
        if sheet is None:
            reason = f"You have not opened a worksheet with the id {change.worksheet}."
            outcomes.append(Outcome(change.id, "refused", 0, reason))
            continue
        if (sheet.id, change.id) in applied:
            outcomes.append(Outcome(change.id, "duplicate", sheet.revision))
            continue
        try:
            behind = change.kind != "skip" and change.revision != sheet.revision
            if change.kind in ("edit", "submit", "skip") and (behind or sheet.id in stale):
                raise EditConflict("the worksheet has changed since")
            saved.append(SavedChange(sheet, _apply(project.scheme, sheet, change)))
        except EditConflict:
            stale.add(sheet.id)
            outcomes.append(Outcome(change.id, "stale", sheet.revision))
        except InputError as error:
            stale.add(sheet.id)
            outcomes.append(Outcome(change.id, "refused", sheet.revision, str(error)))
        else:
            applied.add((sheet.id, change.id))
            outcomes.append(Outcome(change.id, "applied", sheet.revision))
    if saved:
        _store(saved)
        signals.changes_saved.send(Worksheet, project=project, saved=saved)
    return outcomes


def _apply(scheme: Scheme, sheet: Worksheet, change: Change) -> Change:
    """Changes the worksheet in memory, and returns the change as the log must keep it."""
    if check := PURPOSE_RULES.get(sheet.purpose, Rules()).check:
        check(sheet, change)
    now = timezone.now()
    logged: list[Edit] = []
    if change.kind == "edit":
        shown = sheet.shown or ()
        logged = as_stored(scheme, sheet.document.text, shown, sheet.spans, change.edits)
        spans = apply_edits(sheet.spans, logged)
        check_overlaps(scheme, shown, spans, logged)
        sheet.spans, sheet.revision = spans, sheet.revision + 1
    elif change.kind == "submit":
        sheet.state, sheet.finished_at, sheet.note = State.FINISHED, sheet.finished_at or now, change.note
    elif change.kind == "skip" and sheet.state != State.WITHDRAWN:
        sheet.state, sheet.finished_at, sheet.note = State.SKIPPED, None, change.note
    sheet.active_ms += change.active_ms
    sheet.verification_ms += change.verification_ms
    sheet.updated_at = now
    return structs.replace(change, edits=tuple(logged))


def _write(worksheets: Sequence[Worksheet], fields: list[str]) -> None:
    update_rows(Worksheet, fields, [[*(getattr(sheet, name) for name in fields), sheet.id] for sheet in worksheets])


def _store(saved: list[SavedChange]) -> None:
    fields = ["spans", "revision", "state", "note", "active_ms", "verification_ms", "finished_at", "updated_at"]
    worksheets = list({sheet.id: sheet for sheet, _ in saved}.values())
    _write(worksheets, fields)
    insert_rows(AppliedChange, ["worksheet", "change_id"], [(sheet.id, change.id) for sheet, change in saved])
    for sheet in worksheets:
        if sheet.round > 1 and sheet.purpose == Purpose.LABEL:
            rounds = Worksheet.objects.counted().filter(user=sheet.user_id, document=sheet.document_id)
            if latest := rounds.order_by("round").last():
                rounds.exclude(id=latest.id).update(superseded=True)
                rounds.filter(id=latest.id).update(superseded=False)
