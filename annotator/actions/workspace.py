"""What passes between the workspace and the server: one request saves changes and fetches the next documents."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from operator import attrgetter
from typing import Annotated

from django.db import transaction
from msgspec import Meta, Struct

from annotator.actions import opening, saving
from annotator.actions.saving import Change, RowId, SaveOutcome
from annotator.chunks import chunked
from annotator.errors import InputError
from annotator.models import Assignment, Project, State, User
from annotator.queries.workspace import (
    Overview,
    SentWorksheet,
    had_suggestions,
    overview_of,
    reading_of,
    sent_worksheets,
)

# SQLite has one writer at a time, so a large request lets the others in after this much.
WORKSHEETS_A_TRANSACTION, EDITS_A_TRANSACTION = 20, 2000


class Exchange(Struct):
    """Changes to save, and the ids of worksheets to fetch. Fetching one freezes its document's suggestions."""

    changes: Annotated[list[Change], Meta(max_length=1000)] = []
    want: Annotated[list[RowId], Meta(max_length=200)] = []
    overview: bool = False
    reading: str | None = None  # the overview's, as the page has it. If that is behind, the overview is sent unasked
    owner: str = ""  # a browser names whose outbox this is, and is refused if someone else has signed in since


class Reply(Struct):
    """What became of each change, and the worksheets that were fetched."""

    outcomes: list[SaveOutcome]
    worksheets: list[SentWorksheet]  # those wanted, and those on which a change was not simply applied
    unready: list[int]  # wanted, but still being pre-annotated; any other that is missing is no longer this person's
    overview: Overview | None


def exchange(project: Project, user: User, assignment: Assignment, asked: Exchange) -> Reply:
    """Saves the changes and opens the wanted worksheets, in as few short transactions as will do."""
    *earlier, last = _portions(asked.changes)
    wants = list(map(set, chunked(asked.want, WORKSHEETS_A_TRANSACTION))) or [set()]
    held_up: set[int] = set()
    can_wait = asked.owner and not asked.changes  # a page asks again, a program may not; and nobody at work waits
    outcomes, worksheets, unready, fresh = [], [], [], set()
    # The last changes and the first worksheets share a commit, so that the usual request waits for the disk once.
    for changes, want in zip_longest([*earlier, last], [*(None for _ in earlier), *wants]):
        if changes or want:
            with transaction.atomic():
                outcomes += saving.save_changes(project, user, changes, held_up) if changes else []
                wanted = opening.locked(assignment, want) if want else []
                fresh |= {sheet.id for sheet in wanted if sheet.state == State.WAITING}
                current = opening.up_to_date(assignment, wanted) if can_wait else wanted
                opened = opening.open_ready(assignment, current)
                unready += [sheet.id for sheet in wanted[len(opened) :]]
                worksheets += opened
    sent = {sheet.id: sheet for sheet in worksheets}
    doubtful = {c.worksheet for c, told in zip(asked.changes, outcomes, strict=True) if told.status != "applied"}
    if doubtful := doubtful.difference(sent):
        known = assignment.worksheets.filter(id__in=doubtful).exclude(state=State.WAITING)
        sent |= {sheet.id: sheet for sheet in known.select_related("document")}
    behind = asked.reading not in (None, reading_of(project))
    summary = overview_of(project, user, assignment) if asked.overview or behind else None
    in_order = sorted(sent.values(), key=attrgetter("position"))
    return Reply(outcomes, sent_worksheets(project, assignment, in_order, fresh), unready, summary)


def _portions(changes: Sequence[Change]) -> Iterator[list[Change]]:
    """The changes of each transaction, in order. There is always one, though it may be empty."""
    portion: list[Change] = []
    worksheets, edits = set(), 0
    for change in changes:
        worksheets.add(change.worksheet)
        edits += len(change.edits)
        if portion and (len(worksheets) > WORKSHEETS_A_TRANSACTION or edits > EDITS_A_TRANSACTION):
            yield portion
            portion, worksheets, edits = [], {change.worksheet}, len(change.edits)
        portion.append(change)
    yield portion


def rate(assignment: Assignment, *, score: int) -> None:
    """Stores how satisfied the person was with an assignment's suggestions."""
    if not had_suggestions(assignment):
        raise InputError("This batch came without suggestions, so there is nothing to rate.")
    Assignment.objects.filter(id=assignment.id).update(satisfaction=score)
