"""Hands worksheets to an annotator, and saves what they do with them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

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
from annotator.text import Scheme, Span
from annotator.text.edits import Edit, EditConflict, apply_edits

Milliseconds = Annotated[int, Meta(ge=0, le=24 * 3600 * 1000)]


class Change(Struct, frozen=True):
    """One gesture, with the time that was spent on the document since the one before."""

    id: Annotated[str, Meta(pattern=r"^[\w.:-]{1,64}\Z")]
    worksheet: int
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
    status: Literal["applied", "duplicate", "stale"]
    revision: int


class SavedChange(NamedTuple):
    worksheet: Worksheet  # as it is after all of the request's changes
    change: Change


@transaction.atomic
def open_worksheets(assignment: Assignment, wanted: QuerySet[Worksheet], count: int) -> list[Worksheet]:
    """The first `count` of the wanted worksheets, ready to show. It stops at one that is still being pre-annotated."""
    locked = wanted.filter(assignment=assignment).select_related("document").select_for_update(no_key=True)
    worksheets = list(locked[:count])
    unready = [index for index, sheet in enumerate(worksheets) if _lacks_suggestions(sheet.document)]
    if unready and Job.objects.active().filter(batch=assignment.batch_id).exists():
        worksheets = worksheets[: unready[0]]
    fresh = [sheet for sheet in worksheets if sheet.state == State.WAITING]
    if fresh:
        earlier = _last_round(assignment, fresh)
        for sheet in fresh:
            if sheet.shown is None:
                suggestions = sheet.document.suggestions if sheet.condition == Condition.ASSISTED else ()
                sheet.shown = earlier.get(sheet.document_id, suggestions or ())
            sheet.spans, sheet.state = sheet.shown, State.OPEN
        update_rows(Worksheet, ["shown", "spans", "state"], [(s.shown, s.spans, s.state, s.id) for s in fresh])
        StoredDocument.objects.filter(id__in=[sheet.document_id for sheet in fresh], frozen=False).update(frozen=True)
    return worksheets


def _lacks_suggestions(document: StoredDocument) -> bool:
    return document.suggestions is None and not document.frozen


def _last_round(assignment: Assignment, worksheets: list[Worksheet]) -> dict[int, tuple[Span, ...]]:
    if assignment.round == 1:
        return {}
    documents = [sheet.document_id for sheet in worksheets]
    finished = Worksheet.objects.final().filter(user=assignment.user_id, document__in=documents)
    return dict(finished.values_list("document", "spans"))


@transaction.atomic
def save_changes(project: Project, user: User, changes: Sequence[Change]) -> list[Outcome]:
    """Applies each change once. One from a stale revision changes nothing, nor do those after it on its worksheet."""
    own = Worksheet.objects.filter(user=user, batch__project=project).exclude(state=State.WAITING)
    locked = own.select_related("document").select_for_update(of=["self"], no_key=True).order_by("id")
    worksheets = {sheet.id: sheet for sheet in locked.filter(id__in={change.worksheet for change in changes})}
    known = AppliedChange.objects.filter(worksheet__in=list(worksheets), change_id__in=[c.id for c in changes])
    applied = set(known.values_list("worksheet", "change_id"))
    stale: set[int] = set()
    outcomes, saved = [], []
    for change in changes:
        sheet = worksheets.get(change.worksheet)
        if sheet is None:
            raise InputError(f"You have not opened a worksheet with the id {change.worksheet}.")
        if (sheet.id, change.id) in applied:
            outcomes.append(Outcome(change.id, "duplicate", sheet.revision))
            continue
        try:
            if change.kind in ("edit", "submit") and (sheet.id in stale or change.revision != sheet.revision):
                raise EditConflict("the worksheet has changed since")
            saved.append(SavedChange(sheet, _apply(project.scheme, sheet, change)))
        except EditConflict:
            stale.add(sheet.id)
            outcomes.append(Outcome(change.id, "stale", sheet.revision))
        else:
            applied.add((sheet.id, change.id))
            outcomes.append(Outcome(change.id, "applied", sheet.revision))
    if saved:
        _store(saved)
        signals.changes_saved.send(Worksheet, project=project, saved=saved)
    return outcomes


def _apply(scheme: Scheme, sheet: Worksheet, change: Change) -> Change:
    """Changes the worksheet in memory, and returns the change as the log must keep it."""
    now = timezone.now()
    logged: list[Edit] = []
    if change.kind == "edit":
        spans = sheet.spans
        for edit in change.edits:
            _check(scheme, sheet, edit)
            exact = _on_stored_spans(scheme, spans, edit)
            spans = apply_edits(spans, exact)
            logged += exact
        sheet.spans, sheet.revision = spans, sheet.revision + 1
    elif change.kind == "submit":
        sheet.state, sheet.finished_at, sheet.note = State.FINISHED, sheet.finished_at or now, change.note
    elif change.kind == "skip":
        sheet.state, sheet.finished_at, sheet.note = State.SKIPPED, None, change.note
    sheet.active_ms += change.active_ms
    sheet.verification_ms += change.verification_ms
    sheet.updated_at = now
    return structs.replace(change, edits=tuple(logged))


def _check(scheme: Scheme, sheet: Worksheet, edit: Edit) -> None:
    place = f"document {sheet.document.name}"
    if edit.before is None and edit.after is None:
        raise InputError("an edit needs a span before, after, or both", place=place)
    for span in filter(None, (edit.before, edit.after)):
        if span.label not in scheme.by_reference:
            raise InputError(f"no label has the id {span.label}", place=place)
        if fault := span.fault(len(sheet.document.text)):
            raise InputError(fault, place=place)


def _on_stored_spans(scheme: Scheme, stored: tuple[Span, ...], edit: Edit) -> list[Edit]:
    """The page sees labels after merges and the log replays stored ones, so find the spans that `before` stands for."""
    if edit.before is None:
        return [edit]
    before, label = edit.before, scheme.by_reference[edit.before.label]
    meant = [
        s
        for s in stored
        if s.start == before.start and s.pieces == before.pieces and scheme.by_reference[s.label] is label
    ]
    if not meant or (meant[0].attributes, meant[0].concept) != (before.attributes, before.concept):
        raise EditConflict("that span has changed since")
    return [*(Edit(twin, None) for twin in meant[1:]), Edit(meant[0], edit.after)]


def _store(saved: list[SavedChange]) -> None:
    fields = ["spans", "revision", "state", "note", "active_ms", "verification_ms", "finished_at", "updated_at"]
    worksheets = {sheet.id: sheet for sheet, _ in saved}.values()
    update_rows(Worksheet, fields, [[*(getattr(sheet, name) for name in fields), sheet.id] for sheet in worksheets])
    insert_rows(AppliedChange, ["worksheet", "change_id"], [(sheet.id, change.id) for sheet, change in saved])
    for sheet in worksheets:
        if sheet.round > 1 and sheet.purpose == Purpose.LABEL:
            rounds = Worksheet.objects.counted().filter(user=sheet.user_id, document=sheet.document_id)
            if latest := rounds.order_by("round").last():
                rounds.exclude(id=latest.id).update(superseded=True)
                rounds.filter(id=latest.id).update(superseded=False)
