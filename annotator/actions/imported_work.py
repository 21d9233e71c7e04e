"""Gives work that was imported under one name to the member who did it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotator import history, signals
from annotator.actions import people
from annotator.actions.importing.slots import SLOT_KINDS, Slot
from annotator.actions.new_worksheets import stored_assignments
from annotator.errors import InputError
from annotator.history.entries.work import ImportedWorkGiven
from annotator.models import Assignment, Batch, Condition, Membership, Project, Purpose, State, User, Worksheet
from annotator.models.documents import Credit, Overlay
from annotator.models.people import with_a_way_in

ROLE = "annotations"


@dataclass
class Given:
    """How many documents changed hands, and how many did not."""

    given: int = 0
    kept: int = 0  # these stay as they are, since one of the two has worked on the document here


def give_imported_work(
    membership: Membership, by: User | None = None, *, to: User, batches: Sequence[int] = ()
) -> Given:
    """Moves a name's imported work to a member, in the batches with these numbers or in all.

    It replaces nobody's work, so giving it back undoes it.
    """
    project, owner, outcome = membership.project, membership.user, Given()
    if to == owner:
        raise InputError(f"This work is under the name of {to} already.", field="to")
    imported = Worksheet.objects.filter(assignment=OuterRef("pk"), imported=True)
    # Deleted batches too, or restoring one would bring the old name back.
    shares = owner.assignments.filter(Exists(imported), batch__project=project, batch__upload__outcome__isnull=False)
    recorded = None
    for share in shares.select_related("batch").order_by("id"):
        if not batches or share.batch.number in batches:
            with transaction.atomic():
                people.confirm_right(by, project)
                if _give_batch(project, share.batch, owner, to, outcome):
                    entry = ImportedWorkGiven(owner.username, to.username, outcome.given)
                    recorded = history.record(project, entry, replacing=recorded)
    with transaction.atomic():
        # So that this person's later files go to them too.
        if not batches and Credit.objects.filter(upload__project=project, user=owner).update(user=to) and not recorded:
            history.record(project, ImportedWorkGiven(owner.username, to.username, 0))
        if not owner.assignments.filter(batch__project=project).exists():
            project.memberships.filter(id=membership.id).exclude(user__in=with_a_way_in()).update(active=False)
    return outcome


def _give_batch(project: Project, batch: Batch, owner: User, to: User, outcome: Given) -> bool:
    """Says whether anything moved."""
    slots = SLOT_KINDS[ROLE].slots(list(batch.documents.values_list("id", flat=True)), (owner.id, to.id))
    assigned = {slot.document: slot for slot in slots if slot.user == to.id}
    imported = [slot for slot in slots if slot.user == owner.id and slot.content.imported]
    taken = {document for document, slot in assigned.items() if slot.protected or slot.content.imported}
    free = [slot for slot in imported if not slot.protected and slot.document not in taken]
    if batch.visible:
        outcome.given += len(free)
        outcome.kept += len(imported) - len(free)
    if not free:
        return False
    _move(batch, owner, to, [slot for slot in free if slot.document not in assigned])
    _copy([(slot, assigned[slot.document]) for slot in free if slot.document in assigned])
    batch.assignments.filter(user__in=(owner, to), purpose=Purpose.LABEL, worksheets=None).delete()
    if batch.visible:
        signals.worksheets_imported.send(Batch, project=project, batches=[batch])
        signals.work_assigned.send(Assignment, project=project, batches=[batch])
    return True


def _move(batch: Batch, owner: User, to: User, slots: Sequence[Slot]) -> None:
    [taker] = stored_assignments([Assignment(batch=batch, user=to, condition=Condition.SCRATCH)])
    theirs = batch.worksheets.filter(user=owner, purpose=Purpose.LABEL, document__in=[one.document for one in slots])
    theirs.filter(round=1).update(assignment=taker, user=to)
    theirs.filter(state=State.WAITING).delete()  # a later round that would have gone over this work


def _copy(pairs: Sequence[tuple[Slot, Slot]]) -> None:
    """Onto worksheets that the member has not touched. Those stay, since an open tab may be about to save to one."""
    SLOT_KINDS[ROLE].change([(onto, work.content) for work, onto in pairs] + [(work, None) for work, _ in pairs])
    # The imports that brought the work can still be undone, and still know that nobody has edited it.
    marks = []
    for work, onto in pairs:
        place = {"worksheet": onto.worksheet, "revision": onto.revision + 1}
        Overlay.objects.filter(document=work.document, worksheet=work.worksheet).update(**place)
        marks.append(Overlay(document_id=work.document, role=ROLE, **place))
    Overlay.objects.bulk_create(marks)
