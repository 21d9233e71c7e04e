"""Gives batches to people, evenly, and moves work between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q

from annotator import signals
from annotator.errors import InputError
from annotator.models import (
    UNFINISHED,
    Assignment,
    Batch,
    Condition,
    Gold,
    Project,
    Purpose,
    Role,
    State,
    User,
    Worksheet,
)
from annotator.models.bulk import insert_rows
from annotator.text import Span
from annotator.text.study import control_positions, degraded

ALTERNATE = "alternate"
DEFAULT_CONTROL_SHARE = 0.1

Sheet = tuple[int, int, str, tuple[Span, ...] | None]  # document id, position, condition, and what it must show


@dataclass(frozen=True)
class Plan:
    per_document: int | None = 1  # how many people label each document; None for all of them
    condition: str = Condition.ASSISTED  # or scratch, or ALTERNATE
    control_share: float = DEFAULT_CONTROL_SHARE
    split_batches: bool = False  # share each batch out document by document, not whole
    purpose: str = Purpose.LABEL
    quality: float = 1.0  # of the suggestions, in a study of known quality
    note: str = ""


def default_plan(project: Project) -> Plan:
    return Plan(condition=project.default_condition, control_share=0 if project.as_published else DEFAULT_CONTROL_SHARE)


def default_people(project: Project) -> list[str]:
    """The annotators, or else the leads. Someone who is only a name in an imported file would never do the work."""
    imported = Worksheet.objects.filter(assignment__user=OuterRef("user"), imported=True)
    present = project.memberships.filter(Q(user__last_login__isnull=False) | ~Exists(imported), active=True)
    team = list(present.values_list("user__username", "role"))
    return [name for name, role in team if role == Role.ANNOTATOR] or [name for name, _ in team]


def assign(project: Project, batches: Sequence[Batch], people: Sequence[User], plan: Plan) -> list[Assignment]:
    """Tops each document up to `per_document` people, taking those with the least work. Doing it twice adds nothing."""
    _check(project, batches, people, plan)
    sheets = Worksheet.objects.of(project).filter(purpose=plan.purpose).exclude(state=State.WITHDRAWN)
    load = Counter(dict(sheets.values_list("user").annotate(Count("id"))))
    turns = _turns(project, people) if plan.condition == ALTERNATE else {}
    made: list[Assignment] = []
    for batch in batches:
        # A transaction a batch keeps SQLite free for the annotators' saves.
        with transaction.atomic():
            project.lock()
            documents = _documents(batch, plan)
            for person, share in _shares(batch, documents, people, plan, load).items():
                own = replace(plan, condition=next(turns[person]), control_share=0) if turns else plan
                made.append(_give(project, batch, person, {pk: documents[pk] for pk in share}, own))
    signals.work_assigned.send(Assignment, project=project, batches=batches)
    return made


def _check(project: Project, batches: Sequence[Batch], people: Sequence[User], plan: Plan) -> None:
    if not project.scheme.active:
        raise InputError("The project has no labels yet. Add some under Settings first.")
    if plan.per_document and plan.per_document > len(people):
        message = f"Each document needs {plan.per_document} people, but you chose {len(people)}."
        raise InputError(message, field="people")
    if plan.purpose != Purpose.LABEL:
        for batch in batches:
            if not Gold.objects.settled().filter(document__batch=batch).exists():
                raise InputError(f"{batch} has no gold standard yet, and this kind of work needs one.", field="purpose")


def _documents(batch: Batch, plan: Plan) -> dict[int, int]:
    documents = batch.documents.all()
    if plan.purpose != Purpose.LABEL:
        documents = documents.filter(id__in=Gold.objects.settled().filter(document__batch=batch).values("pk"))
    return dict(documents.order_by("position").values_list("id", "position"))


def _shares(
    batch: Batch, documents: Iterable[int], people: Sequence[User], plan: Plan, load: Counter[int]
) -> dict[User, list[int]]:
    holders, barred = _holders(batch, plan.purpose)
    shares: dict[User, list[int]] = defaultdict(list)
    ranked = sorted(people, key=lambda person: (load[person.id], person.id))
    for document in documents:
        if plan.split_batches:
            ranked.sort(key=lambda person: (load[person.id], person.id))
        free = [person for person in ranked if person.id not in barred[document]]
        for person in free[: max(0, plan.per_document - len(holders[document]))] if plan.per_document else free:
            shares[person].append(document)
            load[person.id] += 1
    return shares


def _holders(batch: Batch, purpose: str) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
    """For each document: who has it for this purpose, and who cannot be given it.

    Someone who has met a document in any other role has seen its gold or other people's spans, or knows it already.
    """
    holders, barred = defaultdict(set), defaultdict(set)
    for document, user, used_for, state in batch.worksheets.values_list("document", "user", "purpose", "state"):
        if used_for == purpose and state == State.WITHDRAWN:
            continue
        barred[document].add(user)
        if used_for == purpose:
            holders[document].add(user)
    return holders, barred


def _give(project: Project, batch: Batch, person: User, documents: dict[int, int], plan: Plan) -> Assignment:
    condition = plan.condition
    control: set[int] = set()
    shown: dict[int, tuple[Span, ...]] = {}
    if plan.purpose == Purpose.QUALITY:
        condition = Condition.ASSISTED
        for pk, text, gold in (
            Gold.objects.settled().filter(document__batch=batch).values_list("pk", "document__text", "spans")
        ):
            shown[pk] = degraded(text, project.scheme.resolved(gold), project.scheme, plan.quality, f"{pk}")
    elif plan.purpose == Purpose.LABEL and plan.condition == Condition.ASSISTED:
        earlier = batch.assignments.filter(purpose=Purpose.LABEL, round=1).count()
        control = control_positions(batch.size, plan.control_share, f"{project.slug}/{batch.number}", earlier)
    quality = plan.quality if plan.purpose == Purpose.QUALITY else None
    details = {"condition": condition, "note": plan.note, "quality": quality}
    assignment, _ = batch.assignments.get_or_create(user=person, round=1, purpose=plan.purpose, defaults=details)
    sheets = [
        (pk, position, Condition.SCRATCH if position in control else condition, shown.get(pk))
        for pk, position in documents.items()
    ]
    add_worksheets(assignment, sheets)
    return assignment


def _turns(project: Project, people: Sequence[User]) -> dict[User, Iterator[str]]:
    """Each person alternates, and half of them start from scratch, so practice favours neither condition."""
    work = Assignment.objects.of(project).filter(purpose=Purpose.LABEL, round=1).order_by("id")
    last = dict(work.values_list("user", "condition"))
    # As far as the balance allows, people go on with the condition that they did not have last.
    readiness = {Condition.SCRATCH.value: 0, "": 1, Condition.ASSISTED.value: 2}
    ranked = sorted(people, key=lambda person: (readiness[last.get(person.id, "")], person.id))
    half, odd = divmod(len(people), 2)
    assisted_first = half + (odd and last.get(ranked[half].id) != Condition.ASSISTED)
    order = (Condition.ASSISTED.value, Condition.SCRATCH.value)
    return {person: cycle(order if rank < assisted_first else order[::-1]) for rank, person in enumerate(ranked)}


def add_worksheets(assignment: Assignment, sheets: Sequence[Sheet]) -> None:
    """A document that was once withdrawn from this person comes back with the work that they had done on it."""
    withdrawn = dict(assignment.worksheets.filter(state=State.WITHDRAWN).values_list("document", "id"))
    Worksheet.objects.filter(id__in=[withdrawn[s[0]] for s in sheets if s[0] in withdrawn]).update(state=State.OPEN)
    insert_rows(
        Worksheet,
        ["document", "position", "condition", "shown"],
        [sheet for sheet in sheets if sheet[0] not in withdrawn],
        assignment=assignment,
        batch_id=assignment.batch_id,
        user_id=assignment.user_id,
        round=assignment.round,
        purpose=assignment.purpose,
    )


@transaction.atomic
def reassign(project: Project, assignment: Assignment, *, to: Sequence[User]) -> int:
    """Shares the unfinished and skipped documents among `to`, or takes them back if that is nobody. Says how many.

    Finished work stays with its author, and so does a document that all of `to` have already.
    """
    project.lock()
    if to and (assignment.purpose != Purpose.LABEL or assignment.round > 1):
        raise InputError("Only a first round of labelling can go to someone else. You can take it back instead.")
    _, barred = _holders(assignment.batch, assignment.purpose)
    left = assignment.worksheets.filter(state__in=(*UNFINISHED, State.SKIPPED)).select_for_update().order_by("position")
    shares: dict[User, list[Sheet]] = defaultdict(list)
    moved = []
    for pk, document, position, condition in left.values_list("id", "document", "position", "condition"):
        if free := [person for person in to if person.id not in barred[document]]:
            shares[min(free, key=lambda person: len(shares.get(person, ())))].append(
                (document, position, condition, None)
            )
        if free or not to:
            moved.append(pk)
    for person, sheets in shares.items():
        details = {"condition": assignment.condition, "note": assignment.note}
        taker, _ = assignment.batch.assignments.get_or_create(
            user=person, round=1, purpose=Purpose.LABEL, defaults=details
        )
        add_worksheets(taker, sheets)
    Worksheet.objects.filter(id__in=moved, state=State.WAITING).delete()
    Worksheet.objects.filter(id__in=moved).update(state=State.WITHDRAWN)
    if not assignment.worksheets.exists():
        assignment.delete()
    signals.work_assigned.send(Assignment, project=project, batches=[assignment.batch])
    return len(moved)


@transaction.atomic
def reopen(project: Project, batch: Batch, *, note: str) -> list[Assignment]:
    """Starts another round, in which everyone goes over what they finished. The earlier rounds stay as they are."""
    project.lock()
    batch.refresh_from_db()
    if batch.worksheets.filter(round__gt=1, purpose=Purpose.LABEL, state__in=UNFINISHED).exists():
        raise InputError(f"Round {batch.round} of {batch} is still going on. Wait for it, or take its work back.")
    team = project.memberships.filter(active=True).values("user")
    finished = batch.worksheets.final().filter(user__in=team)
    shares: dict[int, list[Sheet]] = defaultdict(list)
    for user, document, position, condition in finished.values_list("user", "document", "position", "condition"):
        shares[user].append((document, position, condition, None))
    if not shares:
        raise InputError(f"Nobody has finished a document of {batch} yet, so there is nothing to go over.")
    batch.round += 1
    batch.save(update_fields=["round"])
    conditions = dict(batch.assignments.filter(purpose=Purpose.LABEL).values_list("user", "condition"))
    made = []
    for user, sheets in shares.items():
        made.append(batch.assignments.create(user_id=user, round=batch.round, condition=conditions[user], note=note))
        add_worksheets(made[-1], sheets)
    signals.work_assigned.send(Assignment, project=project, batches=[batch])
    return made
