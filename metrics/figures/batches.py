"""Progress, and the main figures of each batch."""

from collections import Counter, defaultdict

from annotator.models import Batch, Gold
from annotator.queries.progress import AssignmentProgress
from annotator.text.layers import VALUE_LAYERS
from metrics.figures.actions import actions_saved
from metrics.figures.columns import ACTIONS_SAVED, BATCH, CONDITION, DOCUMENTS, PER_DOCUMENT, PERSON, TIME_SAVED
from metrics.figures.gold_scores import gold_in_scope
from metrics.figures.savings import against_baseline
from metrics.figures.setting import once_per_study
from metrics.figures.study import CONDITIONS, Study, divergence
from metrics.figures.table import Column, LazyRows, Row, Table, figure, layered_figure
from metrics.measures.counting import ASSISTED, DIVERGENCE
from metrics.measures.intervals import Estimate

NOT_ASSIGNED = "Nothing has been assigned yet."
PROGRESS = [Column("finished", "Done"), Column("assigned", "Assigned")]


@once_per_study
def seconds_left(study: Study) -> dict[int, float]:
    """The work left to each person, at their own pace or else the team's. Empty while nothing has been timed."""
    left = Counter[int]()
    for each in study.shares:
        left[each.assignment.user_id] += each.left
    seconds: dict[int, float] = defaultdict(float)
    for layer in (layer for layer in study.layers if layer not in VALUE_LAYERS):  # theirs is the spans' time too
        own = study.in_layer(layer)
        timed = own.timed(own.sheets)
        paces = {person: sums["ms"] / sums["rows"] for (person,), sums in timed.sums(("annotator",), "ms").items()}
        for person, n in left.items() if timed else ():
            seconds[person] += n * paces.get(person, timed.total("ms") / len(timed)) / 1000
    return seconds


@figure(
    "progress",
    "Progress by person",
    "Documents finished out of those assigned, in every round; the time left assumes each person's pace so far.",
    layers=None,
)
def progress(study: Study) -> Table:
    shares = defaultdict(list)
    for each in study.shares:
        shares[each.assignment.user_id].append(each)
    rows = [
        Row(
            [
                *(study.names[person], *_progress(own), sum(each.skipped for each in own)),
                seconds_left(study).get(person) or None,
            ],
            study.documents_url(annotator=study.names[person]),
        )
        for person in study.names
        if (own := shares.get(person))
    ]
    columns = [PERSON, *PROGRESS, Column("skipped", "Skipped"), Column("seconds_left", "Work left", "duration")]
    return Table(columns, rows, NOT_ASSIGNED)


def _agreement(study: Study, batch: int, condition: str) -> Estimate | None:
    if not (pairs := study.pairs(condition).where(batch=batch)):
        return None
    is_all = len(pairs) == len(study.pairs(condition))  # then Overview has worked it out already
    return (study.agreement(condition) if is_all else study.agreement_of(pairs, by_label=False)).micro()


@layered_figure(
    "batches",
    "Batches",
    "Time saved compares the batch's assisted work with all that the same people did from scratch. It does not allow "
    "for practice or for the length of the texts.",
)
def batches(study: Study) -> Table:
    shares = defaultdict(list)
    for each in study.shares:
        shares[each.assignment.batch.number].append(each)
    counts = study.sheets.sums(("batch",), "actions")
    times = study.timed(study.sheets).sums(("batch",), "ms")
    assisted = study.sheets.where(condition=ASSISTED).sums(("batch",), *DIVERGENCE)

    def row(number: int) -> Row:
        conditions = {CONDITIONS[each.assignment.condition] for each in shares[number]}
        done, timed, helped = (sums.get((number,)) for sums in (counts, times, assisted))
        cells = [
            *(number, "Both" if len(conditions) > 1 else min(conditions), *_progress(shares[number])),
            *(_agreement(study, number, condition) for condition in CONDITIONS),
            done["actions"] if done else None,
            actions_saved(divergence(helped), study.layer) if helped else None,
            timed["ms"] / 1000 / timed["rows"] if timed else None,
            against_baseline(study, "ms").get(number),
        ]
        return Row(cells, study.url("batch-figures", number, batch=None))

    columns = [
        *(BATCH, CONDITION, *PROGRESS),
        *(Column(f"{key}_f", f"Agreement, {title.lower()}", "score") for key, title in CONDITIONS.items()),
        *(Column("actions", "Actions"), ACTIONS_SAVED, PER_DOCUMENT, TIME_SAVED),
    ]
    started = {number for number, own in shares.items() if any(each.finished for each in own)}
    order = sorted(started, reverse=True) + sorted(shares.keys() - started)
    return Table(columns, LazyRows(order, row), NOT_ASSIGNED)


@layered_figure(
    "corpus",
    "The corpus",
    "Documents that someone has finished, with everyone's latest $spans added up. One that three people did was "
    "labelled three times. Words are counted between spaces. A text that was split into sentences has its own row.",
)
def corpus(study: Study) -> Table:
    sheets, spans = study.final("sheets"), study.final("spans")
    documents = sheets.group("document")
    each = sheets.plus(one=documents.pick(sheets["annotator"])[documents.of_row] == sheets["annotator"]).where(one=1)
    texts, worked, marked = each.sums(("source",), "words"), sheets.sums(("source",)), spans.sums(("source",))

    def row(key: tuple[str] | None) -> Row:
        keys = [key] if key else texts
        size, words = (sum(texts[own][name] for own in keys) for name in ("rows", "words"))
        worksheets, n = (sum(sums[own]["rows"] for own in keys if own in sums) for sums in (worked, marked))
        cells = [key[0] if key else "All", size, words, words / size, worksheets, n, n / worksheets]
        return Row(cells, study.documents_url(source=key and key[0]), total=not key)

    columns = [
        *(Column("text", "Text", "text"), DOCUMENTS, Column("words", "Words")),
        *(Column("words_per_document", "Words per document", "number"), Column("worksheets", "Times labelled")),
        *(
            Column("spans", study.say("$Spans")),
            Column("spans_per_worksheet", study.say("$Spans per person and document"), "coefficient"),
        ),
    ]
    sizes = dict(Batch.objects.of(study.project).values_list("number", "size"))
    held = sizes[study.scope.batch] if study.scope.batch else sum(sizes.values())
    finding = f"Annotators have finished {len(each):,} of the {held:,} documents."
    if imported := gold_in_scope(study).filter(origin=Gold.Origin.IMPORTED).count() if len(each) < held else 0:
        came = f"{imported:,} of the {held:,} documents came with gold labels."
        finding = f"{came} {finding}" if each else came
    rows = LazyRows([None, *(key for key in texts if key[0])] if each else [], row)
    return Table(columns, rows, "No annotator has finished a document here yet.", finding if each or imported else "")


def _progress(shares: list[AssignmentProgress]) -> list[int]:
    return [sum(each.finished for each in shares), sum(each.total for each in shares)]
