"""Moves a person's unfinished work to others, or takes it back."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction

from annotator import history, signals
from annotator.actions.new_worksheets import NewWorksheet, add_worksheets
from annotator.errors import InputError
from annotator.history.entries.work import WorkReassigned
from annotator.models import Assignment, Project, Purpose, State, User, Worksheet
from annotator.models.work import HELD, JUDGING
from annotator.queries.assignable import barred_from_judging, barred_from_labelling, can_move, check_present


@transaction.atomic
def reassign(project: Project, assignment: Assignment, *, to: Sequence[User]) -> int:
    """Shares the unfinished and skipped documents among `to`, or takes them back if that is nobody. Says how many.

    Finished work stays with its author, and so does a document that all of `to` have already.
    """
    project.lock()
    check_present(project, to, field="to")
    if to and not can_move(assignment):
        raise InputError(
            "Only adjudication and a first round of labelling can go to someone else. Take it back instead."
        )
    is_judging = assignment.purpose in JUDGING
    barred = (
        barred_from_judging(project, assignment, to)
        if is_judging
        else barred_from_labelling([assignment.batch_id], to, Purpose.LABEL)
    )
    left = assignment.worksheets.filter(state__in=HELD).select_for_update().order_by("position")
    pools = dict(left.values_list("id", "shown")) if is_judging and to else {}
    shares: dict[User, list[NewWorksheet]] = defaultdict(list)
    moved = []
    for pk, document, position, condition in left.values_list("id", "document", "position", "condition"):
        if free := [person for person in to if (document, person.id) not in barred]:
            shares[min(free, key=lambda person: len(shares.get(person, ())))].append(
                (document, position, condition, pools.get(pk))
            )
        if free or not to:
            moved.append(pk)
    for person, sheets in shares.items():
        details = {"condition": assignment.condition, "note": assignment.note}
        taker, _ = assignment.batch.assignments.get_or_create(
            user=person, round=assignment.round, purpose=assignment.purpose, defaults=details
        )
        add_worksheets(taker, sheets)
    Worksheet.objects.filter(id__in=moved, state=State.WAITING).delete()
    Worksheet.objects.filter(id__in=moved).update(state=State.WITHDRAWN)
    if moved:
        takers = [person.username for person in shares]
        history.record(project, WorkReassigned(assignment.batch.number, len(moved), assignment.user.username, takers))
    if not assignment.worksheets.exists():
        assignment.delete()
    signals.work_assigned.send(Assignment, project=project, batches=[assignment.batch])
    return len(moved)
