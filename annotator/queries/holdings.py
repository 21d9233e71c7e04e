"""What a member still has to do, which someone else must take on if they leave."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count

from annotator.models import Membership, Project, Purpose, User, Worksheet
from annotator.models.work import HELD, JUDGING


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


class ProjectHoldings(NamedTuple):
    """What someone would leave behind in one project."""

    membership: Membership
    holds: Holdings
    is_last_lead: bool


def holdings_by_project(user: User) -> list[ProjectHoldings]:
    memberships = user.memberships.filter(project__deleted_at=None).select_related("project")
    held = Worksheet.objects.filter(assignment__in=user.assignments.filter(batch__visible=True), state__in=HELD)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for project, purpose, number, count in held.values_list("batch__project", "purpose", "round").annotate(Count("id")):
        kind = "labelling" if (purpose, number) == (Purpose.LABEL, 1) else "personal"
        counts[project][purpose if purpose in JUDGING else kind] += count
    leads = Membership.objects.leads()
    others = leads.exclude(user=user).values("project")
    alone = set(leads.filter(user=user).exclude(project__in=others).values_list("id", flat=True))
    return [
        ProjectHoldings(one, Holdings(**counts[one.project_id]), one.id in alone)
        for one in memberships.order_by("project__name")
    ]


def holdings_of(membership: Membership) -> ProjectHoldings:
    return next(one for one in holdings_by_project(membership.user) if one.membership == membership)


def imported_counts(project: Project) -> dict[int, int]:
    """How many imported documents stand under each person's name."""
    return dict(Worksheet.objects.of(project).filter(imported=True).values_list("user").annotate(Count("id")))
