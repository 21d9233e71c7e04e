"""What a member still has to do, and how it goes to others when they leave."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count

from annotator.actions import assigning
from annotator.models import Membership, Purpose, User, Worksheet


@dataclass(frozen=True)
class Holdings:
    """Counts of the documents that someone has not finished."""

    labelling: int = 0  # in a first round
    adjudication: int = 0
    consensus: int = 0
    personal: int = 0  # later rounds, training and studies, which nobody else can do for them

    @property
    def total(self) -> int:
        return self.labelling + self.adjudication + self.consensus + self.personal


@dataclass
class HandedOn:
    moved: int = 0
    taken_back: int = 0


class Place(NamedTuple):
    """What someone would leave behind in one project."""

    membership: Membership
    holds: Holdings
    is_last_lead: bool


def places_of(user: User) -> list[Place]:
    memberships = user.memberships.filter(project__deleted_at=None).select_related("project")
    held = Worksheet.objects.filter(
        assignment__in=user.assignments.filter(batch__visible=True), state__in=assigning.HELD
    )
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for project, purpose, number, count in held.values_list("batch__project", "purpose", "round").annotate(Count("id")):
        kind = "labelling" if (purpose, number) == (Purpose.LABEL, 1) else "personal"
        counts[project][purpose if purpose in assigning.JUDGING else kind] += count
    leads = Membership.objects.leads()
    others = leads.exclude(user=user).values("project")
    alone = set(leads.filter(user=user).exclude(project__in=others).values_list("id", flat=True))
    return [
        Place(one, Holdings(**counts[one.project_id]), one.id in alone) for one in memberships.order_by("project__name")
    ]


def place_of(membership: Membership) -> Place:
    return next(place for place in places_of(membership.user) if place.membership == membership)


def hand_on(membership: Membership, *, labelling_to: Sequence[User] = (), judging_to: Sequence[User] = ()) -> HandedOn:
    """Moves what those people can take. If the member has left, the rest is taken back, to be assigned again.

    Each batch has a transaction of its own, so that annotators' saves do not wait for all of them.
    """
    project, handed = membership.project, HandedOn()
    is_gone = project.memberships.gone().filter(id=membership.id).exists()
    # Deleted batches too, or restoring one would bring back work that nobody can do.
    for assignment in assigning.with_work_left(membership.user.assignments.filter(batch__project=project)):
        chosen = judging_to if assignment.purpose in assigning.JUDGING else labelling_to
        takers = [person for person in chosen if person != membership.user]
        in_view = assignment.batch.visible
        if takers and in_view and assigning.can_move(assignment):
            handed.moved += assigning.reassign(project, assignment, to=takers)
        if is_gone and assignment.id:  # one that has moved whole is deleted
            taken = assigning.reassign(project, assignment, to=[])
            handed.taken_back += taken if in_view else 0
    return handed
