"""Writes new assignments and their worksheets, for the actions that give out work."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from annotator.db.bulk import insert_rows
from annotator.models import Assignment, State, Worksheet
from annotator.text import Annotations

NewWorksheet = tuple[int, int, str, Annotations | None]  # document id, position, condition, and what it must show


def stored_assignments(wanted: Sequence[Assignment]) -> list[Assignment]:
    """Saves the assignments, but for those that are there already, which take their place. Hold the project's lock."""
    identity = attrgetter("batch_id", "user_id", "round", "purpose")
    there = Assignment.objects.filter(
        batch__in={one.batch_id for one in wanted}, user__in={one.user_id for one in wanted}
    )
    stored = {identity(one): one for one in there}
    Assignment.objects.bulk_create([one for one in wanted if identity(one) not in stored])
    return [stored.get(identity(one), one) for one in wanted]


def add_worksheets(assignment: Assignment, sheets: Sequence[NewWorksheet]) -> None:
    add_shares({assignment: sheets})


def add_shares(shares: Mapping[Assignment, Sequence[NewWorksheet]]) -> None:
    """Adds each assignment's worksheets.

    A document that was once withdrawn from this person comes back with the work that they had done on it.
    """
    earlier = Worksheet.objects.filter(assignment__in=list(shares), state=State.WITHDRAWN)
    withdrawn = {row[:2]: row[2] for row in earlier.values_list("assignment", "document", "id")}
    fields = ["assignment", "batch", "user", "round", "purpose", "document", "position", "condition", "shown"]
    rows = [
        (one.id, one.batch_id, one.user_id, one.round, one.purpose, *sheet)
        for one, sheets in shares.items()
        for sheet in sheets
    ]
    back = [withdrawn[key] for row in rows if (key := (row[0], row[5])) in withdrawn]
    Worksheet.objects.filter(id__in=back).update(state=State.OPEN)
    insert_rows(Worksheet, fields, [row for row in rows if (row[0], row[5]) not in withdrawn])
