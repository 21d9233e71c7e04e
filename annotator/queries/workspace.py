"""What the workspace, the annotator's page, is sent: worksheets, and an overview of their assignment."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.urls import reverse
from msgspec import Struct

from annotator.concept_names import names_of_each
from annotator.models import UNFINISHED, Assignment, Condition, Project, Purpose, Question, State, User, Worksheet
from annotator.queries.guidelines import news
from annotator.queries.questions import unread_answers
from annotator.text import Category, Label, Relation, Section, Span
from annotator.text.annotations import NOTHING, Compact
from annotator.text.layers import asks_for_ids
from annotator.text.stated_ids import ids_in

MAX_ANSWERS = 5
# What else the page gets with the worksheets of one purpose, by worksheet id. The apps above fill it.
PURPOSE_EXTRAS: dict[str, Callable[[Project, Sequence[Worksheet]], dict[int, Any]]] = {}

# What the page shows at the end of an assignment of one purpose. The apps above fill it.
PURPOSE_RESULTS: dict[str, Callable[[Project, Assignment], Any]] = {}


class Asked(Struct):
    """One of the person's own questions, with any answer."""

    id: int
    start: int
    end: int
    quote: str
    text: str
    answer: str
    worksheet: int  # of the person's latest round of that document
    url: str  # empty if the document has been taken from them
    place: tuple[int, int] | None  # unless it is about the whole text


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
    names: dict[str, str] = {}  # of the concept ids in it
    latest_round: str = ""  # the URL of the worksheet that has taken its place
    unsuggested: bool = False  # it is from scratch only because its pre-annotation failed or was cancelled


class Overview(Struct, rename="camel"):
    """What holds for the whole assignment, and may change while the page is open."""

    outline: list[tuple[int, str]]  # each worksheet's id and state, in order
    labels: tuple[Label, ...]
    aliases: list[Label]  # those merged away, and those that go on under a new id
    reading: str  # changes whenever stored spans come to be read with other labels or attribute names
    guidelines: str
    answers: list[Asked]  # those not read yet
    ask_satisfaction: bool
    next_batch: str = ""  # the URL of the person's next one, which a refill gives while they work on this
    next_round: str = ""  # the URL of a later round of this batch, in which they have work to do
    result: Any = None  # once nothing is left to do, where the purpose has one


def owner_of(user: User) -> str:
    """Names a person's outbox in a browser. It tells apart even the people of two installations at one address."""
    return f"{user.id}-{user.date_joined.timestamp():.0f}"


def address_of(project: Project, sheet: Worksheet, place: tuple[int, int] | None = None) -> str:
    """The URL that opens the workspace at this worksheet, with the words at `place` selected."""
    address = f"{reverse('workspace', args=[project.slug, sheet.assignment_id])}?at={sheet.id}"
    return f"{address}&place={place[0]}-{place[1]}" if place else address


def latest_rounds(worksheets: Sequence[Worksheet]) -> dict[int, Worksheet]:
    """By the id of each of one person's worksheets, the one on which they can still work: itself, or a later round."""
    if not worksheets:
        return {}
    documents = [sheet.document_id for sheet in worksheets]
    later = Worksheet.objects.filter(user=worksheets[0].user_id, document__in=documents, round__gt=1)
    in_order = later.exclude(state=State.WITHDRAWN).defer("annotations", "shown").order_by("round")
    latest = {(sheet.document_id, sheet.purpose): sheet for sheet in in_order}
    return {
        sheet.id: max(sheet, latest.get((sheet.document_id, sheet.purpose), sheet), key=lambda one: one.round)
        for sheet in worksheets
    }


def overview_of(project: Project, user: User, assignment: Assignment) -> Overview:
    outline = assignment.worksheets.exclude(state=State.WITHDRAWN).order_by("position").values_list("id", "state")
    asks = assignment.satisfaction is None and had_suggestions(assignment)
    overview = overview_with(project, user, list(outline), ask_satisfaction=asks)
    overview.next_batch = _first_with_work(project, assignment, batch__number__gt=assignment.batch.number)
    if assignment.round < assignment.batch.round:
        overview.next_round = _first_with_work(project, assignment, batch=assignment.batch, round__gt=assignment.round)
    if assignment.purpose in PURPOSE_RESULTS and not any(state in UNFINISHED for _, state in overview.outline):
        overview.result = PURPOSE_RESULTS[assignment.purpose](project, assignment)
    return overview


def _first_with_work(project: Project, assignment: Assignment, **among: Any) -> str:
    """The URL of the first of these assignments, of the same person and purpose, that is not finished."""
    to_do = Worksheet.objects.filter(assignment=OuterRef("pk"), state__in=UNFINISHED)
    own = Assignment.objects.of(project).filter(user=assignment.user_id, **among)
    following = own.filter(Exists(to_do), purpose=assignment.purpose).order_by("batch__number", "round").first()
    return reverse("workspace", args=[project.slug, following.id]) if following else ""


def overview_with(
    project: Project, user: User, outline: list[tuple[int, str]], *, ask_satisfaction: bool = False
) -> Overview:
    return Overview(
        outline=outline,
        labels=project.scheme.active,
        aliases=[label for label in project.scheme.labels if label.merged_into],
        reading=reading_of(project),
        guidelines=news(project, user),
        answers=new_answers(project, user),
        ask_satisfaction=ask_satisfaction,
    )


def reading_of(project: Project) -> str:
    """A mark of how stored annotations are read today. It changes with each merge or renaming."""
    return " ".join(project.scheme.reading)


def had_suggestions(assignment: Assignment) -> bool:
    """Whether this was a first look with suggestions, so that the person can be asked to rate them."""
    first_look = assignment.round == 1 and assignment.purpose in (Purpose.LABEL, Purpose.QUALITY)
    return first_look and assignment.worksheets.filter(condition=Condition.ASSISTED).exists()


def new_answers(project: Project, user: User) -> list[Asked]:
    """The latest of the person's questions whose answers they have not read."""
    unread = unread_answers(user).of(project).select_related("worksheet__document").order_by("-id")[:MAX_ANSWERS]
    latest = latest_rounds([question.worksheet for question in unread])
    return [_asked(project, one, latest[one.worksheet_id], one.worksheet.document.text) for one in unread]


def _asked(project: Project, question: Question, sheet: Worksheet, text: str) -> Asked:
    start, end = question.start, question.end
    place = (start, end) if end - start < len(text) else None
    url = "" if sheet.state == State.WITHDRAWN else address_of(project, sheet, place)
    return Asked(question.id, start, end, text[start:end][:200], question.text, question.answer, sheet.id, url, place)


def _questions_on(project: Project, assignment: Assignment, worksheets: Iterable[Worksheet]) -> dict[int, list[Asked]]:
    """By worksheet id. What was asked in one round is there in the next too."""
    asked = defaultdict(list)
    if by_document := {sheet.document_id: sheet for sheet in worksheets}:
        own = Question.objects.filter(
            worksheet__document__in=list(by_document),
            worksheet__user=assignment.user_id,
            worksheet__purpose=assignment.purpose,
        )
        for question in (
            own.select_related("worksheet").defer("worksheet__annotations", "worksheet__shown").order_by("id")
        ):
            sheet = by_document[question.worksheet.document_id]
            asked[sheet.id].append(_asked(project, question, sheet, sheet.document.text))
    return asked


def sent_worksheets(
    project: Project, assignment: Assignment, worksheets: Sequence[Worksheet], fresh: set[int]
) -> list[SentWorksheet]:
    """The worksheets as the page gets them. In round 1 the `fresh` ones, which are new to it, have no questions."""
    if not worksheets:
        return []
    asked = _questions_on(project, assignment, (one for one in worksheets if one.id not in fresh or one.round > 1))
    extras_for = PURPOSE_EXTRAS.get(assignment.purpose)
    extras = extras_for(project, worksheets) if extras_for else {}
    latest = latest_rounds(worksheets) if assignment.round < assignment.batch.round else {}
    names = _concept_names(project, worksheets)

    def sent(sheet: Worksheet) -> SentWorksheet:
        now, shown = project.scheme.resolved(sheet.annotations), sheet.shown or NOTHING
        successor = latest.get(sheet.id, sheet)
        return SentWorksheet(
            id=sheet.id,
            document=sheet.document.name,
            text=sheet.document.text,
            sections=sheet.document.sections,
            condition=sheet.condition,
            unsuggested=sheet.condition != assignment.condition and sheet.document.suggestions is None,
            purpose=sheet.purpose,
            round=sheet.round,
            read_only=successor is not sheet,
            latest_round="" if successor is sheet else address_of(project, successor),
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
            names=names.get(sheet.id, {}),
        )

    return list(map(sent, worksheets))


def _concept_names(project: Project, worksheets: Sequence[Worksheet]) -> dict[int, dict[str, str]]:
    if not asks_for_ids(project.scheme):
        return {}
    return names_of_each(project, {sheet.id: ids_in(sheet.annotations, sheet.shown or NOTHING) for sheet in worksheets})
