"""Saves what an annotator does with their worksheets. `text.save_checks` checks the edits first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple
from uuid import uuid4

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Meta, Struct, json, structs

from annotator import signals
from annotator.catalog import attribute_text
from annotator.db.bulk import insert_rows, update_rows
from annotator.db.raw import select
from annotator.errors import InputError, Refusal
from annotator.models import AppliedChange, Condition, Project, Purpose, State, User, Worksheet
from annotator.text import Scheme, Span, requirements
from annotator.text.annotations import NOTHING, TYPES
from annotator.text.edits import Edit, EditConflict
from annotator.text.save_checks import Draft

RowId = Annotated[int, Meta(ge=0, le=2**53)]
Milliseconds = Annotated[int, Meta(ge=0, le=24 * 3600 * 1000)]
# `Edit` turns it into the type that its `of` names. msgspec could only do so if each kind carried a tag.
_KINDS, _PARTS = json.schema_components(list(TYPES.values()), ref_template="{name}")
SentAnnotation = Annotated[Any, Meta(extra_json_schema={"anyOf": list(_KINDS), "$defs": _PARTS})]
# A browser whose clock is outside these loses no work by it: its changes get the server's time.
EARLIEST, LATEST = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
CARRIED = "carried over"  # the gesture of an edit that was made in an earlier round
_STORED = ["annotations", "revision", "state", "note", "active_ms", "verification_ms", "finished_at", "updated_at"]


class Change(Struct, frozen=True):
    """One gesture, with the time that was spent on the document since the one before.

    `gesture` is what was done and with what, such as "resize keys". `revision` is the one that it was made on: each
    applied change of the kind "edit" raises it by one. "unfinish" takes back a submit or a skip.
    """

    id: Annotated[str, Meta(pattern=r"^[\w.:-]{1,64}\Z")]
    worksheet: RowId
    kind: Literal["edit", "submit", "skip", "unfinish", "time", "lookup"]
    revision: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    gesture: Annotated[str, Meta(pattern=r"^[\w -]{0,40}\Z")] = ""
    edits: tuple[Edit[SentAnnotation], ...] = ()
    at: Annotated[datetime, Meta(tz=True)] | None = None  # by the browser's clock
    active_ms: Milliseconds = 0
    verification_ms: Milliseconds = 0
    note: Annotated[str, Meta(max_length=5000, pattern=r"^[^\x00]*\Z")] = ""
    replaces: RowId | None = None  # in a consensus: the other person's record, which this one knowingly replaces

    @property
    def is_only_time(self) -> bool:
        """Whether it only logs time, and leaves the work and its state as they are."""
        return self.kind in ("time", "lookup")


class SaveOutcome(Struct):
    id: str
    status: Literal["applied", "duplicate", "stale", "refused"]
    revision: int
    reason: str = ""  # why it was refused
    withdrawn: bool = False  # it was applied, but the worksheet had been taken from this person


class SavedChange(NamedTuple):
    """A change that was applied, as the `changes_saved` signal tells of it."""

    worksheet: Worksheet  # as it is after all of the request's changes
    change: Change

    @property
    def changes_finished_work(self) -> bool:
        """Whether it finishes a worksheet, takes a finish back, or corrects a finished one."""
        return self.worksheet.state == State.FINISHED if self.change.kind == "edit" else not self.change.is_only_time


def with_changed_labelling(saved: Iterable[SavedChange]) -> list[Worksheet]:
    """The annotators' worksheets whose finished work has changed. The learner, the gold and the search follow those."""
    return [one.worksheet for one in saved if one.worksheet.purpose == Purpose.LABEL and one.changes_finished_work]


# Further checks for the worksheets of one purpose, which refuse a change with an InputError. The apps above fill it.
PURPOSE_CHECKS: dict[str, Callable[[Worksheet, Change], None]] = {}


@transaction.atomic(savepoint=False)
def save_changes(
    project: Project, user: User, changes: Sequence[Change], held_up: set[int] | None = None
) -> list[SaveOutcome]:
    """Applies each change once. One from a stale revision changes nothing, nor do those after it on its worksheet.

    A change that can never apply is refused by itself, so that it does not hold up the others in a browser's outbox.
    `held_up` gathers the worksheets on which one was not applied, for a caller that saves in several goes.
    """
    held_up = set() if held_up is None else held_up
    work = _Work(project.scheme, _own_worksheets(project, user, {change.worksheet for change in changes}))
    applied = _applied(set(work.opened), {change.id for change in changes})
    outcomes = []
    for change in changes:
        sheet = work.opened.get(change.worksheet)
        if sheet is None:
            reason = _("You have not opened a worksheet with the id %(id)s.") % {"id": change.worksheet}
            outcomes.append(SaveOutcome(change.id, "refused", 0, reason))
            continue
        if (sheet.id, change.id) in applied:
            outcomes.append(SaveOutcome(change.id, "duplicate", sheet.revision))
            continue
        try:
            behind = change.kind in ("edit", "submit") and change.revision != sheet.revision
            if behind or (sheet.id in held_up and not change.is_only_time):
                raise EditConflict("the worksheet has changed since")
            withdrawn = sheet.state == State.WITHDRAWN
            work.apply(sheet, change)
        except EditConflict:
            held_up.add(sheet.id)
            outcomes.append(SaveOutcome(change.id, "stale", sheet.revision))
        except InputError as error:
            held_up.add(sheet.id)
            outcomes.append(SaveOutcome(change.id, "refused", sheet.revision, translated(error)))
        else:
            applied.add((sheet.id, change.id))
            outcomes.append(SaveOutcome(change.id, "applied", sheet.revision, withdrawn=withdrawn))
    if work.saved:
        work.store()
        signals.changes_saved.send(Worksheet, project=project, saved=work.saved)
    return outcomes


def translated(error: InputError) -> str:
    """Its cause in the language of the request."""
    return _(error.template) % error.values if isinstance(error, Refusal) else error.cause


def _own_worksheets(project: Project, user: User, ids: set[int]) -> list[Worksheet]:
    """With the person's other rounds of the same documents, which are locked too, so that none opens meanwhile."""
    own = """(document_id, purpose) IN (SELECT document_id, purpose FROM annotator_worksheet WHERE id IN ({}))
        AND user_id = {} AND (SELECT project_id FROM annotator_batch WHERE id = own.batch_id) = {} ORDER BY own.id"""
    return select(Worksheet, own, ids, user.id, project.id, along="document", lock="FOR NO KEY UPDATE OF own")


def _applied(worksheets: set[int], change_ids: set[str]) -> set[tuple[int, str]]:
    known = select(AppliedChange, "worksheet_id IN ({}) AND change_id IN ({})", worksheets, change_ids)
    return {(one.worksheet_id, one.change_id) for one in known}


class _Work:
    """One person's worksheets during a save. They change in memory, and each is written once."""

    def __init__(self, scheme: Scheme, worksheets: Sequence[Worksheet]) -> None:
        self.opened = {sheet.id: sheet for sheet in worksheets if sheet.state != State.WAITING}
        self.saved: list[SavedChange] = []
        self._scheme = scheme
        self._drafts: dict[int, Draft] = {}
        self._rounds: dict[tuple[int, str], list[Worksheet]] = defaultdict(list)
        for sheet in worksheets:
            self._rounds[sheet.document_id, sheet.purpose].append(sheet)

    def apply(self, sheet: Worksheet, change: Change) -> None:
        """All of the change, or none of it."""
        if change.edits and change.kind != "edit":
            raise InputError(f'Only a change of the kind "edit" can hold edits, and this is a "{change.kind}".')
        if change.kind == "skip" and sheet.imported and sheet.state == State.FINISHED:
            raise InputError(_("Your finished work on this document came from a file, so it cannot be skipped."))
        if sheet.state == State.FINISHED and change.edits and all(edit.offered for edit in change.edits):
            raise EditConflict("it was finished meanwhile, without this offer")
        if check := PURPOSE_CHECKS.get(sheet.purpose):
            if change.kind != "edit":
                self._write_draft(sheet)
            check(sheet, change)
        if change.kind == "submit" and sheet.state != State.FINISHED:
            self._check_complete(sheet)
        if sheet.condition == Condition.SCRATCH:
            change = structs.replace(change, edits=tuple(map(_unassisted, change.edits)))
        later = self._later_rounds(sheet, change)
        at = change.at.astimezone(UTC) if change.at and EARLIEST <= change.at < LATEST else None
        edits = self._draft(sheet).checked(change.edits) if change.edits else []
        own = SavedChange(sheet, structs.replace(change, edits=tuple(edits), at=at))
        for saved in [own, *(self._carried(other, change.edits, at) for other in later)]:
            self._make(*saved)
            self.saved.append(saved)

    def _check_complete(self, sheet: Worksheet) -> None:
        if not requirements.has_requirements(self._scheme):
            return
        self._write_draft(sheet)
        now, told = self._scheme.resolved(sheet.annotations), {"number": sheet.position}
        for span, attribute in requirements.missing_attributes(self._scheme, now):
            message = _("Document %(number)s is not finished: “%(quote)s” needs a value for “%(name)s”.")
            quote, name = span.quote(sheet.document.text)[:60], attribute_text(attribute.name)
            raise InputError(message % {**told, "quote": quote, "name": name})
        for span in requirements.missing_concepts(self._scheme, now):
            message = _("Document %(number)s is not finished: “%(quote)s” needs a concept.")
            raise InputError(message % {**told, "quote": span.quote(sheet.document.text)[:60]})
        for group in requirements.missing_groups(self._scheme, now):
            message = _("Document %(number)s is not finished: it needs a category of “%(name)s”.")
            raise InputError(message % {**told, "name": group.name})

    def _later_rounds(self, sheet: Worksheet, change: Change) -> list[Worksheet]:
        """Those that must get this change too, since they started from the worksheet as it was before.

        One that is still waiting needs nothing: it will start from the worksheet as it is then.
        """
        rounds = self._rounds[sheet.document_id, sheet.purpose]
        later = [other for other in rounds if other.round > sheet.round and other.state != State.WITHDRAWN]
        if not later or change.kind == "submit" or change.is_only_time:
            return []
        if change.kind != "edit" or sheet.purpose != Purpose.LABEL or sheet.state != State.FINISHED:
            message = _("Round %(round)s of document %(number)s has begun. Make the change there.")
            raise InputError(message % {"round": max(other.round for other in later), "number": sheet.position})
        return [other for other in later if other.state != State.WAITING]

    def _carried(self, later: Worksheet, edits: Sequence[Edit], at: datetime | None) -> SavedChange:
        try:
            checked = self._draft(later).checked(edits)
        except (EditConflict, InputError) as error:
            last = edits[-1].after or edits[-1].before
            message = _("Round %(round)s of document %(number)s has changed at “%(quote)s”. Make the change there.")
            quote = last.quote(later.document.text)[:60] if last else ""
            raise InputError(message % {"round": later.round, "number": later.position, "quote": quote}) from error
        return SavedChange(later, Change(uuid4().hex, later.id, "edit", later.revision, CARRIED, tuple(checked), at))

    def _make(self, sheet: Worksheet, change: Change) -> None:
        now = timezone.now()
        if change.kind == "edit":
            self._draft(sheet).apply(change.edits)
            sheet.revision += 1
        elif change.kind == "submit":
            sheet.state, sheet.finished_at, sheet.note = State.FINISHED, sheet.finished_at or now, change.note
        elif change.kind == "skip" and sheet.state != State.WITHDRAWN:
            sheet.state, sheet.finished_at, sheet.note = State.SKIPPED, None, change.note
        elif change.kind == "unfinish" and sheet.state != State.WITHDRAWN:
            sheet.state, sheet.finished_at = State.OPEN, None
        sheet.active_ms += change.active_ms
        sheet.verification_ms += change.verification_ms
        sheet.updated_at = now

    def _draft(self, sheet: Worksheet) -> Draft:
        if sheet.id not in self._drafts:
            length, shown = len(sheet.document.text), sheet.shown or NOTHING
            self._drafts[sheet.id] = Draft(self._scheme, length, shown, sheet.annotations)
        return self._drafts[sheet.id]

    def _write_draft(self, sheet: Worksheet) -> None:
        if sheet.id in self._drafts:
            sheet.annotations = self._drafts[sheet.id].annotations

    def store(self) -> None:
        worksheets = list({sheet.id: sheet for sheet, change in self.saved}.values())
        for sheet in worksheets:
            self._write_draft(sheet)
        update_rows(Worksheet, _STORED, map(attrgetter(*_STORED, "id"), worksheets))
        insert_rows(AppliedChange, ["worksheet", "change_id"], [(sheet.id, change.id) for sheet, change in self.saved])
        for rounds in self._rounds.values():
            if len(rounds) > 1 and rounds[0].purpose == Purpose.LABEL:
                _supersede(rounds)


def _unassisted(edit: Edit) -> Edit:
    """Nothing is offered from scratch, whatever a browser claims."""
    after = edit.after
    claims = edit.offered or (isinstance(after, Span) and (after.doubt or after.offered or after.proposed))
    return Edit(edit.before, after and after.bare()) if claims else edit


def _supersede(rounds: Sequence[Worksheet]) -> None:
    """Of one person's rounds of a document, only the latest finished one counts."""
    latest = max((sheet.round for sheet in rounds if sheet.state == State.FINISHED), default=0)
    for sheet in rounds:
        if sheet.superseded != (sheet.round < latest):
            sheet.superseded = sheet.round < latest
            Worksheet.objects.filter(id=sheet.id).update(superseded=sheet.superseded)
