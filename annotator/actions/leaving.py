"""Hands a member's unfinished work on to others, as when they leave."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from annotator import history
from annotator.actions.reassigning import reassign
from annotator.history.entries.work import WorkHandedOn
from annotator.models import Membership, User
from annotator.models.work import JUDGING
from annotator.queries.assignable import can_move, with_work_left


@dataclass
class HandedOn:
    """How many documents went to others, and how many are free to be assigned again."""

    moved: int = 0
    taken_back: int = 0


def hand_on(membership: Membership, *, labelling_to: Sequence[User] = (), judging_to: Sequence[User] = ()) -> HandedOn:
    """Moves what those people can take. If the member has left, the rest is taken back, to be assigned again.

    Each batch has a transaction of its own, so that annotators' saves do not wait for all of them.
    """
    project, handed = membership.project, HandedOn()
    is_gone = project.memberships.gone().filter(id=membership.id).exists()
    recorded, took_some = None, set[str]()
    # Deleted batches too, or restoring one would bring back work that nobody can do.
    for assignment in with_work_left(membership.user.assignments.filter(batch__project=project)):
        chosen = judging_to if assignment.purpose in JUDGING else labelling_to
        takers = [person for person in chosen if person != membership.user]
        in_view = assignment.batch.visible
        with transaction.atomic():
            with history.unrecorded():
                can_go = takers and in_view and can_move(assignment)
                moved = reassign(project, assignment, to=takers) if can_go else 0
                # One that has moved whole is deleted.
                taken = reassign(project, assignment, to=[]) if is_gone and assignment.id else 0
            if in_view and (moved or taken):
                handed.moved, handed.taken_back = handed.moved + moved, handed.taken_back + taken
                took_some.update(person.username for person in takers if moved)
                entry = WorkHandedOn(membership.user.username, handed.moved, sorted(took_some), handed.taken_back)
                recorded = history.record(project, entry, replacing=recorded)
    return handed
