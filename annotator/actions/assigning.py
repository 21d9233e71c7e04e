"""Gives batches to people, evenly. `reassigning` moves work between them afterwards."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, Value

from annotator import history, signals
from annotator.actions.new_worksheets import add_shares, stored_assignments
from annotator.actions.reassigning import reassign
from annotator.errors import InputError
from annotator.history.entries.work import WorkAssigned
from annotator.models import (
    Assignment,
    Batch,
    Condition,
    Gold,
    Project,
    Purpose,
    State,
    StoredDocument,
    User,
    Worksheet,
)
from annotator.queries.assignable import barred_from_labelling, check_present, with_work_left
from annotator.queries.finding import grouped, with_imported_spans
from annotator.text import Annotations
from annotator.text.study import control_positions, degraded

ALTERNATE = "alternate"
DEFAULT_CONTROL_SHARE = 0.1
WORKSHEETS_A_TRANSACTION = 2000  # few enough to keep SQLite free for the annotators' saves


class _Share(NamedTuple):
    batch: Batch
    person: int
    documents: dict[int, int]  # the position of each


@dataclass(frozen=True)
class Plan:
    """All that a lead can choose about how batches are assigned."""

    per_document: int | None = 1  # how many people label each document; None for all of them
    condition: str = Condition.ASSISTED  # or scratch, or ALTERNATE
    control_share: float = DEFAULT_CONTROL_SHARE
    control_hides_imported: bool = False  # otherwise a batch with annotations from a file has no control share
    split_batches: bool = False  # share each batch out document by document, not whole
    purpose: str = Purpose.LABEL
    quality: float = 1.0  # of the suggestions, in a study of known quality
    note: str = ""


def default_plan(project: Project) -> Plan:
    return Plan(condition=project.default_condition, control_share=0 if project.as_published else DEFAULT_CONTROL_SHARE)


def assign(project: Project, batches: Sequence[Batch], people: Sequence[User], plan: Plan) -> list[Assignment]:
    """Tops each document up to `per_document` people, taking those with the least work. Doing it twice adds nothing."""
    _check(project, batches, people, plan)
    _take_back_stranded(project, batches)
    sheets = Worksheet.objects.of(project).filter(purpose=plan.purpose).exclude(state=State.WITHDRAWN)
    load = Counter(dict(sheets.filter(user__in=people).values_list("user").annotate(Count("id"))))
    turns = _turns(project, people) if plan.condition == ALTERNATE else {}
    made: list[Assignment] = []
    recorded = None
    for group in grouped(batches, WORKSHEETS_A_TRANSACTION // (plan.per_document or len(people) or 1)):
        with transaction.atomic():
            project.lock()
            check_present(project, people, field="people")
            if new := _give(project, list(_shares(group, people, plan, load)), plan, turns):
                made += new
                recorded = history.record(project, _assigned(made, batches, people, plan), replacing=recorded)
    signals.work_assigned.send(Assignment, project=project, batches=batches)
    return made


def _assigned(made: list[Assignment], batches: Sequence[Batch], people: Sequence[User], plan: Plan) -> WorkAssigned:
    """Only the batches and the people that got something."""
    given, takers = {one.batch_id for one in made}, {one.user_id for one in made}
    numbers = [batch.number for batch in batches if batch.id in given]
    return WorkAssigned(numbers, [one.username for one in people if one.id in takers], plan.purpose, plan.condition)


def _check(project: Project, batches: Sequence[Batch], people: Sequence[User], plan: Plan) -> None:
    if not project.scheme.active:
        raise InputError("The project has no labels yet. Add some under Settings first.")
    if not project.scheme.span_labels and not project.scheme.groups:
        raise InputError("The project's relations have no spans to join. Add a label for spans under Settings first.")
    if plan.per_document and plan.per_document > len(people):
        message = f"Each document needs {plan.per_document} people, but you chose {len(people)}."
        raise InputError(message, field="people")
    if plan.purpose != Purpose.LABEL:
        with_gold = set(Gold.objects.of(project).settled().values_list("document__batch", flat=True).distinct())
        if bare := next((batch for batch in batches if batch.id not in with_gold), None):
            raise InputError(f"{bare} has no gold standard yet, and this kind of work needs one.", field="purpose")


def _take_back_stranded(project: Project, batches: Sequence[Batch]) -> None:
    """Frees what people who have left still hold, as after a removal that was cut short."""
    gone, chosen = project.memberships.gone().values("user"), {batch.id for batch in batches}
    for assignment in with_work_left(Assignment.objects.of(project).filter(user__in=gone)):
        if assignment.batch_id in chosen:
            reassign(project, assignment, to=[])


def _short_of_people(batches: Sequence[Batch], plan: Plan) -> dict[int, list[tuple[int, int, int]]]:
    """For each batch, the documents that may need someone: their id, position, and how many people have them."""
    documents = StoredDocument.objects.filter(batch__in=batches)
    if plan.purpose != Purpose.LABEL:
        documents = documents.filter(Exists(Gold.objects.settled().filter(document=OuterRef("pk"))))
    holding = Q(worksheets__purpose=plan.purpose) & ~Q(worksheets__state=State.WITHDRAWN)
    people = Count("worksheets__user", distinct=True, filter=holding) if plan.per_document else Value(0)
    short = documents.values("id", "batch", "position").annotate(holders=people)
    short = short.filter(holders__lt=plan.per_document or 1)
    found = defaultdict(list)
    for batch, pk, position, holders in short.order_by("position").values_list("batch", "id", "position", "holders"):
        found[batch].append((pk, position, holders))
    return found


def _shares(batches: Sequence[Batch], people: Sequence[User], plan: Plan, load: Counter[int]) -> Iterator[_Share]:
    documents = _short_of_people(batches, plan)
    barred = barred_from_labelling(list(documents), people, plan.purpose)
    for batch in batches:
        shares: dict[int, dict[int, int]] = defaultdict(dict)
        ranked = sorted((person.id for person in people), key=lambda person: (load[person], person))
        for document, position, holders in documents[batch.id]:
            if plan.split_batches:
                ranked.sort(key=lambda person: (load[person], person))
            free = [person for person in ranked if (document, person) not in barred]
            for person in free[: plan.per_document - holders] if plan.per_document else free:
                shares[person][document] = position
                load[person] += 1
        yield from (_Share(batch, person, own) for person, own in shares.items())


def _give(project: Project, shares: list[_Share], plan: Plan, turns: dict[int, Iterator[str]]) -> list[Assignment]:
    batches, is_study = {share.batch.id for share in shares}, plan.purpose == Purpose.QUALITY
    shown = _degraded_gold(project, batches, plan.quality) if is_study else {}
    controlled = _with_control_share(batches, plan)
    labellers = defaultdict(set)
    first_round = Assignment.objects.filter(batch__in=batches, purpose=Purpose.LABEL, round=1)
    for batch_id, person in first_round.values_list("batch", "user"):
        labellers[batch_id].add(person)
    details = {"purpose": plan.purpose, "note": plan.note, "quality": plan.quality if is_study else None}
    wanted, sheets = [], []
    for batch, person, documents in shares:
        condition = Condition.ASSISTED if is_study else next(turns[person]) if turns else plan.condition
        seed, earlier = f"{project.slug}/{batch.number}", len(labellers[batch.id])
        control = control_positions(batch.size, plan.control_share, seed, earlier) if batch.id in controlled else set()
        labellers[batch.id].add(person)
        wanted.append(Assignment(batch=batch, user_id=person, condition=condition, **details))
        sheets.append(
            [(pk, at, Condition.SCRATCH if at in control else condition, shown.get(pk)) for pk, at in documents.items()]
        )
    assignments = stored_assignments(wanted)
    add_shares(dict(zip(assignments, sheets, strict=True)))
    return assignments


def _with_control_share(batches: set[int], plan: Plan) -> set[int]:
    """A batch with annotations from a file is spared whole: its documents without any would be no fair baseline."""
    if not plan.control_share or plan.purpose != Purpose.LABEL or plan.condition != Condition.ASSISTED:
        return set()
    return batches if plan.control_hides_imported else batches - with_imported_spans(batches)


def end_control_share(batches: Collection[int]) -> int:
    """For batches that are about to get their first annotations from a file. Says how many unopened controls end."""
    controls = Worksheet.objects.filter(
        batch__in=set(batches) - with_imported_spans(batches),
        assignment__condition=Condition.ASSISTED,
        condition=Condition.SCRATCH,
        state=State.WAITING,
        round=1,
    )
    return controls.update(condition=Condition.ASSISTED)


def _degraded_gold(project: Project, batches: set[int], quality: float) -> dict[int, Annotations]:
    gold = Gold.objects.settled().filter(document__batch__in=batches).values_list("pk", "document__text", "annotations")
    scheme = project.scheme
    return {pk: degraded(text, scheme.resolved(own), scheme, quality, f"{pk}") for pk, text, own in gold}


def _turns(project: Project, people: Sequence[User]) -> dict[int, Iterator[str]]:
    """Each person alternates, and half of them start from scratch, so practice favours neither condition."""
    work = Assignment.objects.of(project).filter(purpose=Purpose.LABEL, round=1).order_by("id")
    last = dict(work.values_list("user", "condition"))
    # As far as the balance allows, people go on with the condition that they did not have last.
    readiness = {Condition.SCRATCH.value: 0, "": 1, Condition.ASSISTED.value: 2}
    ranked = sorted(people, key=lambda person: (readiness[last.get(person.id, "")], person.id))
    half, odd = divmod(len(people), 2)
    assisted_first = half + (odd and last.get(ranked[half].id) != Condition.ASSISTED)
    order = (Condition.ASSISTED.value, Condition.SCRATCH.value)
    return {person.id: cycle(order if rank < assisted_first else order[::-1]) for rank, person in enumerate(ranked)}
