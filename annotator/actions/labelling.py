"""Saves what an annotator does with their worksheets."""

from collections.abc import Callable, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple

from django.db import transaction
from django.utils import timezone
from msgspec import Meta, Struct, structs

from annotator import signals
from annotator.errors import InputError
from annotator.models import AppliedChange, Project, Purpose, State, User, Worksheet
from annotator.models.bulk import insert_rows, update_rows
from annotator.models.raw import select
from annotator.text import Scheme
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


@transaction.atomic(savepoint=False)
def save_changes(project: Project, user: User, changes: Sequence[Change]) -> list[Outcome]:
    """Applies each change once. One from a stale revision changes nothing, nor do those after it on its worksheet.

    A change that can never apply is refused by itself, so that it does not hold up the others in a browser's outbox.
    """
    worksheets = {sheet.id: sheet for sheet in _own_worksheets(project, user, {c.worksheet for c in changes})}
    applied = _applied(set(worksheets), {change.id for change in changes})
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


def _own_worksheets(project: Project, user: User, ids: set[int]) -> list[Worksheet]:
    own = """own.id IN ({}) AND user_id = {} AND state <> {}
        AND (SELECT project_id FROM annotator_batch WHERE id = own.batch_id) = {} ORDER BY own.id"""
    lock = "FOR NO KEY UPDATE OF own"
    return select(Worksheet, own, ids, user.id, State.WAITING, project.id, along="document", lock=lock)


def _applied(worksheets: set[int], change_ids: set[str]) -> set[tuple[int, str]]:
    known = select(AppliedChange, "worksheet_id IN ({}) AND change_id IN ({})", worksheets, change_ids)
    return {(one.worksheet_id, one.change_id) for one in known}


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


def _store(saved: list[SavedChange]) -> None:
    fields = ["spans", "revision", "state", "note", "active_ms", "verification_ms", "finished_at", "updated_at"]
    worksheets = list({sheet.id: sheet for sheet, _ in saved}.values())
    update_rows(Worksheet, fields, map(attrgetter(*fields, "id"), worksheets))
    insert_rows(AppliedChange, ["worksheet", "change_id"], [(sheet.id, change.id) for sheet, change in saved])
    for sheet in worksheets:
        if sheet.round > 1 and sheet.purpose == Purpose.LABEL:
            rounds = Worksheet.objects.counted().filter(user=sheet.user_id, document=sheet.document_id)
            if latest := rounds.order_by("round").last():
                rounds.exclude(id=latest.id).update(superseded=True)
                rounds.filter(id=latest.id).update(superseded=False)
