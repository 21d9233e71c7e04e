"""Gives work that was imported under one name to the member who did it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator import signals
from annotator.actions import people
from annotator.actions.assigning import stored_assignments
from annotator.errors import InputError
from annotator.models import (
    AppliedChange,
    Assignment,
    Batch,
    Condition,
    Membership,
    Project,
    Purpose,
    Question,
    State,
    User,
    Worksheet,
)
from annotator.models.people import with_a_way_in


@dataclass
class Given:
    given: int = 0
    kept: int = 0  # these stay as they are, since one of the two has worked on the document here


def counts(project: Project) -> dict[int, int]:
    """How many imported documents stand under each person's name."""
    return dict(Worksheet.objects.of(project).filter(imported=True).values_list("user").annotate(Count("id")))


def give_imported_work(
    membership: Membership, by: User | None = None, *, to: User, batches: Sequence[int] = ()
) -> Given:
    """Of the batches with these numbers, or of all. It replaces nobody's work, so giving it back undoes it."""
    project, owner, outcome = membership.project, membership.user, Given()
    if to == owner:
        raise InputError(f"This work is under the name of {to} already.", field="to")
    imported = Worksheet.objects.filter(assignment=OuterRef("pk"), imported=True)
    # Deleted batches too, or restoring one would bring the old name back.
    shares = owner.assignments.filter(Exists(imported), batch__project=project, batch__upload__outcome__isnull=False)
    for share in shares.select_related("batch").order_by("id"):
        if not batches or share.batch.number in batches:
            with transaction.atomic():
                people.confirm_right(by, project)
                _give_batch(project, share, to, outcome)
    if not owner.assignments.filter(batch__project=project).exists():
        project.memberships.filter(id=membership.id).exclude(user__in=with_a_way_in()).update(active=False)
    return outcome


def _give_batch(project: Project, share: Assignment, to: User, outcome: Given) -> None:
    batch = share.batch
    both = batch.worksheets.filter(user__in=(share.user_id, to.id), purpose=Purpose.LABEL)
    list(both.order_by("id").select_for_update(no_key=True).values_list("id"))  # no save comes between look and move
    imported = both.filter(assignment=share, imported=True)
    others = both.exclude(id__in=imported.values("id"))
    worked_on = both.filter(_has_work()) | others.filter(imported=True)
    free = imported.exclude(document__in=worked_on.values("document"))
    documents = list(free.values_list("document", flat=True))
    if batch.visible:
        outcome.given += len(documents)
        outcome.kept += imported.count() - len(documents)
    if not documents:
        return
    others.filter(document__in=documents).delete()
    [taker] = stored_assignments([Assignment(batch=batch, user=to, condition=Condition.SCRATCH)])
    imported.filter(document__in=documents).update(assignment=taker, user=to)
    _of_two(batch, share.user_id, to.id).filter(worksheets=None).delete()
    if batch.visible:
        signals.worksheets_imported.send(Batch, project=project, batches=[batch])
        signals.work_assigned.send(Assignment, project=project, batches=[batch])


def _has_work() -> Q:
    """Whether a person has put anything into the worksheet here, in Forelabel."""
    sheet = {"worksheet": OuterRef("pk")}
    edited = Q(revision__gt=0) & Exists(AppliedChange.objects.filter(**sheet))
    ended = Q(state__in=(State.FINISHED, State.SKIPPED), imported=False)
    return edited | ended | Exists(Question.objects.filter(**sheet))


def _of_two(batch: Batch, one: int, other: int) -> QuerySet[Assignment]:
    return batch.assignments.filter(user__in=(one, other), purpose=Purpose.LABEL)
