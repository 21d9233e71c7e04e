"""Hands worksheets to an annotator. That fixes what each starts from, and freezes its document's suggestions."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator import signals
from annotator.db.bulk import update_rows
from annotator.db.raw import select
from annotator.jobs import lanes
from annotator.models import Assignment, Condition, Purpose, State, StoredDocument, Worksheet
from annotator.text import Annotations, Scheme
from annotator.text.annotations import NOTHING
from annotator.text.requirements import with_defaults

LONGEST_WAIT = timedelta(seconds=20)  # for the learner or an uploaded model, counted from when the work was assigned


@transaction.atomic
def open_worksheets(assignment: Assignment, wanted: QuerySet[Worksheet], count: int) -> list[Worksheet]:
    """The first `count` of the wanted worksheets, ready to show."""
    return open_ready(assignment, locked(assignment, set(wanted.values_list("id", flat=True)[:count])))


def locked(assignment: Assignment, ids: set[int]) -> list[Worksheet]:
    """Locks these worksheets with their documents, and gives those that are still this assignment's, in order."""
    wanted = "own.id IN ({}) AND assignment_id = {} AND state <> {} ORDER BY own.position"
    return select(Worksheet, wanted, ids, assignment.id, State.WITHDRAWN, along="document", lock="FOR NO KEY UPDATE")


def up_to_date(assignment: Assignment, worksheets: list[Worksheet]) -> list[Worksheet]:
    """Stops at a worksheet of new work whose suggestions are about to be refreshed, since opening would freeze them."""
    is_new = assignment.purpose == Purpose.LABEL and timezone.now() - assignment.created_at < LONGEST_WAIT
    for index, sheet in enumerate(worksheets if is_new else ()):
        if sheet.shown is None and sheet.condition == Condition.ASSISTED and not sheet.document.frozen:
            answers = signals.new_work_wanted.send(Assignment, project=assignment.batch.project, batch=assignment.batch)
            return worksheets[:index] if any(is_due for _, is_due in answers) else worksheets
    return worksheets


def open_ready(assignment: Assignment, worksheets: list[Worksheet]) -> list[Worksheet]:
    """Opens `locked` worksheets, and stops at one that is still being pre-annotated."""
    unready = [index for index, sheet in enumerate(worksheets) if _awaits_suggestions(sheet)]
    # Nobody waits for an outside model.
    if unready and lanes.computing().active().filter(batch=assignment.batch_id).exists():
        worksheets = worksheets[: unready[0]]
    fresh = [sheet for sheet in worksheets if sheet.state == State.WAITING]
    if fresh:
        _freeze(assignment.batch.project.scheme, [sheet.document for sheet in fresh if not sheet.document.frozen])
        earlier = _last_round(assignment, fresh)
        for sheet in fresh:
            if sheet.shown is None:
                sheet.shown = earlier.get(sheet.document_id)
            if sheet.shown is None:
                suggestions = sheet.document.suggestions
                if suggestions is None:  # pre-annotation failed: only spans that came in a file can be shown
                    suggestions = sheet.document.given or None
                if suggestions is None:
                    sheet.condition = Condition.SCRATCH
                sheet.shown = suggestions if sheet.condition == Condition.ASSISTED else NOTHING
            sheet.annotations, sheet.state = sheet.shown or NOTHING, State.OPEN
        rows = [(sheet.shown, sheet.annotations, sheet.state, sheet.condition, sheet.id) for sheet in fresh]
        update_rows(Worksheet, ["shown", "annotations", "state", "condition"], rows)
    return worksheets


def _freeze(scheme: Scheme, documents: list[StoredDocument]) -> None:
    """Suggestions get their default values at this last moment, whatever made them and whenever."""
    filled = []
    for document in documents:
        if (made := document.suggestions) and (complete := with_defaults(scheme, made)) is not made:
            document.suggestions = complete
            filled.append((complete, document.id))
    if filled:
        update_rows(StoredDocument, ["suggestions"], filled)
    update_rows(StoredDocument, ["frozen"], [(True, document.id) for document in documents])


def _awaits_suggestions(sheet: Worksheet) -> bool:
    return sheet.shown is None and sheet.document.suggestions is None and not sheet.document.frozen


def _last_round(assignment: Assignment, worksheets: list[Worksheet]) -> dict[int, Annotations]:
    """The person's annotations of each document: the latest that they finished, or failing that, the latest."""
    if assignment.round == 1:
        return {}
    documents = [sheet.document_id for sheet in worksheets]
    own = Worksheet.objects.filter(user=assignment.user_id, document__in=documents, purpose=Purpose.LABEL)
    earlier = (
        own.filter(round__lt=assignment.round).exclude(state=State.WAITING).only("document", "state", "annotations")
    )
    best_last = sorted(earlier.order_by("round"), key=lambda sheet: sheet.state == State.FINISHED)
    return {sheet.document_id: sheet.annotations for sheet in best_last}
