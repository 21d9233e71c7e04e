"""Starts another round of a batch."""

from collections import defaultdict

from django.db import transaction

from annotator import history, signals
from annotator.actions.new_worksheets import NewWorksheet, add_worksheets
from annotator.errors import InputError
from annotator.history.entries.work import RoundStarted
from annotator.models import UNFINISHED, Assignment, Batch, Project, Purpose


@transaction.atomic
def reopen(project: Project, batch: Batch, *, note: str) -> list[Assignment]:
    """Starts another round, in which everyone goes over what they finished. The earlier rounds stay as they are."""
    project.lock()
    batch.refresh_from_db()
    if batch.worksheets.filter(round__gt=1, purpose=Purpose.LABEL, state__in=UNFINISHED).exists():
        raise InputError(f"Round {batch.round} of {batch} is still going on. Wait for it, or take its work back.")
    team = project.memberships.able().values("user")
    finished = batch.worksheets.final().filter(user__in=team)
    shares: dict[int, list[NewWorksheet]] = defaultdict(list)
    for user, document, position, condition in finished.values_list("user", "document", "position", "condition"):
        shares[user].append((document, position, condition, None))
    if not shares:
        raise InputError(f"Nobody who can sign in has finished a document of {batch}, so there is nothing to go over.")
    batch.round += 1
    batch.save(update_fields=["round"])
    history.record(project, RoundStarted(batch.number, batch.round))
    conditions = dict(batch.assignments.filter(purpose=Purpose.LABEL).values_list("user", "condition"))
    made = []
    for user, sheets in shares.items():
        made.append(batch.assignments.create(user_id=user, round=batch.round, condition=conditions[user], note=note))
        add_worksheets(made[-1], sheets)
    signals.work_assigned.send(Assignment, project=project, batches=[batch])
    return made
