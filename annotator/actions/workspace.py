"""What passes between the workspace and the server: one request saves changes and fetches the next documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from operator import attrgetter
from typing import Annotated, Any

from django.db import transaction
from django.urls import reverse
from msgspec import Meta, Struct

from annotator.actions import opening, saving
from annotator.actions.saving import PURPOSE_RULES, Change, RowId, Rules, SaveOutcome
from annotator.errors import InputError
from annotator.models import Assignment, Condition, Project, Purpose, Question, State, User, Worksheet
from annotator.queries.guidelines import news
from annotator.queries.questions import visible_to
from annotator.text import Category, Label, Relation, Section, Span
from annotator.text.annotations import NOTHING, Compact

MAX_ANSWERS = 5
# SQLite has one writer at a time, so a large request lets the others in after this much.
WORKSHEETS_A_TRANSACTION, EDITS_A_TRANSACTION = 20, 2000


class Exchange(Struct):
    """Changes to save, and the ids of worksheets to fetch. Fetching one freezes its document's suggestions."""

    changes: Annotated[list[Change], Meta(max_length=1000)] = []
    want: Annotated[list[RowId], Meta(max_length=200)] = []
    overview: bool = False
    reading: str | None = None  # the overview's, as the page has it. If that is behind, the overview is sent unasked
    owner: str = ""  # a browser names whose outbox this is, and is refused if someone else has signed in since


class Asked(Struct):
    id: int
    start: int
    end: int
    quote: str
    text: str
    answer: str
    worksheet: int
    url: str


class SentWorksheet(Struct, rename="camel", omit_defaults=True):
    """A worksheet with its document, as the page gets it. Labels are today's ids."""

    id: int
    document: str
    text: str
    sections: tuple[Section, ...]
    condition: str
    purpose: str
    round: int
    read_only: bool  # a later round has taken its place
    imported: bool  # its spans came from a file, as this person's finished work
    state: str
    revision: int
    spans: tuple[Span, ...]
    shown: Compact | None  # null while nothing has changed
    note: str
    questions: list[Asked]
    extra: Any
    relations: tuple[Relation, ...] = ()
    categories: tuple[Category, ...] = ()


class Overview(Struct, rename="camel"):
    """What holds for the whole assignment, and may change while the page is open."""

    outline: list[tuple[int, str]]  # each worksheet's id and state, in order
    labels: tuple[Label, ...]
    aliases: list[Label]  # those merged away, and those that go on under a new id
    reading: str  # changes whenever stored spans come to be read with other labels or attribute names
    guidelines: str
    answers: list[Asked]  # those not read yet
    ask_satisfaction: bool


class Reply(Struct):
    outcomes: list[SaveOutcome]
    worksheets: list[SentWorksheet]  # those wanted, and those on which a change was not simply applied
    unready: list[int]  # wanted, but still being pre-annotated; any other that is missing is no longer this person's
    overview: Overview | None


def owner_of(user: User) -> str:
    """Tells apart even the people of two installations that a browser met at one address."""
    return f"{user.id}-{user.date_joined.timestamp():.0f}"


def address_of(project: Project, sheet: Worksheet) -> str:
    return f"{reverse('workspace', args=[project.slug, sheet.assignment_id])}?at={sheet.id}"


def exchange(project: Project, user: User, assignment: Assignment, asked: Exchange) -> Reply:
    *earlier, last = _portions(asked.changes)
    step = WORKSHEETS_A_TRANSACTION
    wants = [set(asked.want[start : start + step]) for start in range(0, len(asked.want), step)] or [set()]
    held_up: set[int] = set()
    outcomes, worksheets, unready, fresh = [], [], [], set()
    # The last changes and the first worksheets share a commit, so that the usual request waits for the disk once.
    for changes, want in zip_longest([*earlier, last], [*(None for _ in earlier), *wants]):
        if changes or want:
            with transaction.atomic():
                outcomes += saving.save_changes(project, user, changes, held_up) if changes else []
                wanted = opening.locked(assignment, want) if want else []
                fresh |= {sheet.id for sheet in wanted if sheet.state == State.WAITING}
                opened = opening.open_ready(assignment, wanted)
                unready += [sheet.id for sheet in wanted[len(opened) :]]
                worksheets += opened
    sent = {sheet.id: sheet for sheet in worksheets}
    doubtful = {c.worksheet for c, told in zip(asked.changes, outcomes, strict=True) if told.status != "applied"}
    if doubtful := doubtful.difference(sent):
        known = assignment.worksheets.filter(id__in=doubtful).exclude(state=State.WAITING)
        sent |= {sheet.id: sheet for sheet in known.select_related("document")}
    behind = asked.reading not in (None, _reading(project))
    summary = overview(project, user, assignment) if asked.overview or behind else None
    in_order = sorted(sent.values(), key=attrgetter("position"))
    return Reply(outcomes, _sheets(project, assignment, in_order, fresh), unready, summary)


def _portions(changes: Sequence[Change]) -> Iterator[list[Change]]:
    """The changes of each transaction, in order. There is always one, though it may be empty."""
    portion: list[Change] = []
    worksheets, edits = set(), 0
    for change in changes:
        worksheets.add(change.worksheet)
        edits += len(change.edits)
        if portion and (len(worksheets) > WORKSHEETS_A_TRANSACTION or edits > EDITS_A_TRANSACTION):
            yield portion
            portion, worksheets, edits = [], {change.worksheet}, len(change.edits)
        portion.append(change)
    yield portion


def overview(project: Project, user: User, assignment: Assignment) -> Overview:
    outline = assignment.worksheets.exclude(state=State.WITHDRAWN).order_by("position").values_list("id", "state")
    unread = visible_to(project, user, leads=False).filter(answer_read=False).exclude(answer="")
    return Overview(
        outline=list(outline),
        labels=project.scheme.active,
        aliases=[label for label in project.scheme.labels if label.merged_into],
        reading=_reading(project),
        guidelines=news(project, user),
        answers=[_asked(project, question) for question in unread[:MAX_ANSWERS]],
        ask_satisfaction=assignment.satisfaction is None and had_suggestions(assignment),
    )


def _reading(project: Project) -> str:
    return " ".join(project.scheme.aliases)


def had_suggestions(assignment: Assignment) -> bool:
    first_look = assignment.round == 1 and assignment.purpose in (Purpose.LABEL, Purpose.QUALITY)
    return first_look and assignment.worksheets.filter(condition=Condition.ASSISTED).exists()


def rate(assignment: Assignment, *, score: int) -> None:
    if not had_suggestions(assignment):
        raise InputError("This batch came without suggestions, so there is nothing to rate.")
    Assignment.objects.filter(id=assignment.id).update(satisfaction=score)


def _asked(project: Project, question: Question) -> Asked:
    sheet, place = question.worksheet, (question.start, question.end, question.quote[:200])
    return Asked(question.id, *place, question.text, question.answer, sheet.id, address_of(project, sheet))


def _questions_on(project: Project, worksheets: dict[int, Worksheet]) -> dict[int, list[Asked]]:
    asked = defaultdict(list)
    if worksheets:
        for question in Question.objects.filter(worksheet__in=list(worksheets)).order_by("id"):
            question.worksheet = worksheets[question.worksheet_id]
            asked[question.worksheet_id].append(_asked(project, question))
    return asked


def _sheets(
    project: Project, assignment: Assignment, worksheets: Sequence[Worksheet], fresh: set[int]
) -> list[SentWorksheet]:
    """Nobody can have asked about the `fresh` ones, which are sent for the first time."""
    if not worksheets:
        return []
    asked = _questions_on(project, {sheet.id: sheet for sheet in worksheets if sheet.id not in fresh})
    rules = PURPOSE_RULES.get(assignment.purpose, Rules())
    extras = rules.extras(project, worksheets) if rules.extras else {}
    replaced = _in_later_round(assignment, worksheets)

    def sent(sheet: Worksheet) -> SentWorksheet:
        now, shown = project.scheme.resolved(sheet.annotations), sheet.shown or NOTHING
        return SentWorksheet(
            id=sheet.id,
            document=sheet.document.name,
            text=sheet.document.text,
            sections=sheet.document.sections,
            condition=sheet.condition,
            purpose=sheet.purpose,
            round=sheet.round,
            read_only=sheet.document_id in replaced,
            imported=sheet.imported,
            state=sheet.state,
            revision=sheet.revision,
            spans=now.spans,
            relations=now.relations,
            categories=now.categories,
            shown=None if sheet.shown == sheet.annotations else project.scheme.resolved(shown).compact(),
            note=sheet.note,
            questions=asked[sheet.id],
            extra=extras.get(sheet.id),
        )

    return list(map(sent, worksheets))


def _in_later_round(assignment: Assignment, worksheets: Sequence[Worksheet]) -> set[int]:
    if assignment.round >= assignment.batch.round:
        return set()
    later = Worksheet.objects.filter(user=assignment.user_id, purpose=assignment.purpose, round__gt=assignment.round)
    documents = [sheet.document_id for sheet in worksheets]
    return set(later.filter(document__in=documents).exclude(state=State.WITHDRAWN).values_list("document", flat=True))
