"""The comparisons of Névéol et al. (2011) between assisted work and work from scratch."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import Any

from metrics.charts.kinds import Bars, Series
from metrics.figures.agreement import CONDITION
from metrics.figures.study import CONDITIONS, Study, shared
from metrics.figures.table import Cell, Column, Kind, LazyRows, Row, Table, figure, share, written
from metrics.figures.timing import DOCUMENTS, PERSON, by_person, person_row, sittings
from metrics.measures import ranks
from metrics.measures.counting import ASSISTED, SCRATCH
from metrics.measures.intervals import Estimate, undefined

SITTING = ("annotator", "batch", "condition")
ANSWERS = ("very dissatisfied", "dissatisfied", "neither", "satisfied", "very satisfied")
NOT_BOTH = "This needs finished work in both conditions."
TEST_COLUMNS = [
    *(Column("test", "Test", "text"), Column("points", "Batches compared", "text")),
    *(Column("scratch", "From scratch", "number"), Column("assisted", "Assisted", "number"), Column("p", "p", "p")),
]
POINTS = (
    "one point for each person's batch and condition: Mann-Whitney between whole batches, and Wilcoxon between the "
    "two parts of batches with a control share"
)


@shared
def _output(study: Study) -> dict[tuple[Any, ...], dict[str, int]]:
    return study.sheets.plus(empty=study.sheets["spans"] == 0).sums(SITTING, "spans", "actions", "empty")


def _compare(points: dict[tuple[Any, ...], float]) -> list[ranks.RankTest]:
    sides: dict[str, dict[Hashable, float]] = {ASSISTED: {}, SCRATCH: {}}
    for (person, batch, condition), value in points.items():
        sides[condition][person, batch] = value
    return ranks.compare(sides[ASSISTED], sides[SCRATCH])


def _test_cells(test: ranks.RankTest) -> list[Cell]:
    means = [fmean(side) if side else undefined("no such work") for side in (test.scratch, test.assisted)]
    return [test.name, f"{len(test.scratch):,} and {len(test.assisted):,}", *means, test.p]


def _has_both(study: Study) -> bool:
    return len(study.sheets.distinct("condition")) == len(CONDITIONS)


@figure(
    "output", "Spans by condition", "The spans that people ended their first round with, and the documents with none."
)
def output(study: Study) -> Table:
    rows = []
    for name, condition, sums in by_person(
        study, study.sheets.plus(empty=study.sheets["spans"] == 0), "spans", "empty"
    ):
        cells = [sums["rows"], sums["spans"], sums["spans"] / sums["rows"], sums["empty"]]
        rows.append(person_row(study, name, condition, [*cells, share(sums["empty"], sums["rows"])]))
    columns = [
        *(PERSON, CONDITION, DOCUMENTS, Column("spans", "Spans")),
        Column("spans_per_document", "A document", "coefficient"),
        *(Column("empty", "With no span"), Column("empty_share", "Share", "percent")),
    ]
    return Table(columns, rows)


@figure("rank-tests", "Is the difference more than chance?", f"Means a document, with {POINTS}; p under 0.05 says yes.")
def rank_tests(study: Study) -> Table:
    measures: Sequence[tuple[str, Kind, dict[Any, dict[str, int]], str, float, str]] = (
        ("Time", "duration", sittings(study), "ms", 1000, ""),
        ("Actions", "coefficient", _output(study), "actions", 1, "changes"),
        ("Spans", "coefficient", _output(study), "spans", 1, ""),
        ("Documents with no span", "percent", _output(study), "empty", 1, "no-spans"),
    )
    rows = [
        Row([title, *_test_cells(test)], study.documents(show), kind=kind)
        for title, kind, sums, name, unit, show in (measures if _has_both(study) else ())
        for test in _compare({key: own[name] / unit / own["rows"] for key, own in sums.items()})
    ]
    return Table([Column("measure", "Measure", "text"), *TEST_COLUMNS], rows, NOT_BOTH)


@figure(
    "label-distribution",
    "Labels by condition",
    "Spans of each label in 100 documents; the Wilcoxon signed rank test pairs the two conditions label by label.",
)
def label_distribution(study: Study) -> Table:
    documents = {condition: len(study.sheets.where(condition=condition)) for condition in CONDITIONS}
    counts = Counter[tuple[str, str]]()
    for (label, *_, condition), sums in _label_counts(study).items():
        counts[label, condition] += sums["rows"]
    labels = sorted({label for label, _ in counts}, key=lambda label: -sum(counts[label, c] for c in CONDITIONS))
    rates = {c: [share(100 * counts[label, c], n, "no such work") for label in labels] for c, n in documents.items()}
    names = [study.label_name(label) for label in labels]
    rows = [
        Row([name, *(counts[label, c] for c in CONDITIONS), *own], study.documents("spans", label=name))
        for label, name, *own in zip(labels, names, *rates.values(), strict=True)
    ]
    finding = ""
    if len(labels) > 1 and _has_both(study):
        p = ranks.wilcoxon(*([rate.value or 0 for rate in rates[c]] for c in (ASSISTED, SCRATCH))).p
        differs = "differ" if p.value is not None and p.value < 0.05 else "do not clearly differ"
        finding = f"Taken together, the labels' counts {differs} between the conditions (p {written(p, 'p')})."
    columns = [
        Column("label", "Label", "text"),
        *(Column(condition, title) for condition, title in CONDITIONS.items()),
        *(Column(f"{condition}_rate", f"{title}, in 100", "number") for condition, title in CONDITIONS.items()),
    ]
    series = [Series(CONDITIONS[c], list(own), c == SCRATCH) for c, own in rates.items() if documents[c]]
    return Table(columns, rows, finding=finding, chart=Bars(names, series, "Spans in 100 documents") if rows else None)


@shared
def _label_counts(study: Study) -> dict[tuple[Any, ...], dict[str, int]]:
    spans = study.effort("spans")
    return spans.where(~spans.has("outcome", "removals")).sums(("label", *SITTING))


@figure(
    "label-tests",
    "Label by label",
    f"Spans in 100 documents, with {POINTS}; Holm's p allows for the number of tests.",
)
def label_tests(study: Study) -> Table:
    counts, tests = _label_counts(study), []
    for label in sorted({key[0] for key in counts}, key=study.label_name) if _has_both(study) else ():
        points = {
            key: 100 * counts[label, *key]["rows"] / sums["rows"] if (label, *key) in counts else 0.0
            for key, sums in _output(study).items()
        }
        tests += [(study.label_name(label), test) for test in _compare(points)]
    rows = [
        Row([name, *_test_cells(test), adjusted], study.documents("spans", label=name))
        for (name, test), adjusted in zip(tests, ranks.holm([test.p for _, test in tests]), strict=True)
    ]
    return Table([Column("label", "Label", "text"), *TEST_COLUMNS, Column("holm_p", "Holm's p", "p")], rows, NOT_BOTH)


@figure(
    "satisfaction",
    "Satisfaction with the suggestions",
    "Each person is asked once at the end of an assisted batch, from 1, very dissatisfied, to 5, very satisfied.",
)
def satisfaction(study: Study) -> Table:
    answers: dict[tuple[int, str], Counter[int]] = {}
    for person, answer in study.assignments.filter(satisfaction__isnull=False).values_list("user", "satisfaction"):
        group = [(1, f"Group {study.groups[person]}")] if study.groups.get(person) else []
        for key in ((0, "Everyone"), *group, (2, study.names[person])):
            answers.setdefault(key, Counter())[answer] += 1

    def row(key: tuple[int, str]) -> Row:
        own = answers[key]
        return Row([key[1], *(own[n] for n in range(1, 6)), Estimate(fmean(own.elements()))], total=not key[0])

    columns = [Column(name.replace(" ", "_"), name.capitalize()) for name in ANSWERS]
    rows = LazyRows(sorted(answers), row)
    return Table([PERSON, *columns, Column("mean", "Mean", "number")], rows, "Nobody has answered yet.")
