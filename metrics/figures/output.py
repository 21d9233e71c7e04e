"""What people ended their first round with in each condition, and how they liked it."""

from collections import Counter
from statistics import fmean

from annotator.charts.kinds import Bars, Series
from metrics.figures.columns import CONDITION, DOCUMENTS, LABEL, PERSON
from metrics.figures.significance import designs_of, kept_spans
from metrics.figures.study import CONDITIONS, Study
from metrics.figures.table import Column, LazyRows, Row, Table, figure, layered_figure, share, written
from metrics.figures.timing import NO_EFFORT, by_person, person_row
from metrics.measures import ranks
from metrics.measures.counting import ASSISTED, SCRATCH

ANSWERS = ("very dissatisfied", "dissatisfied", "neither", "satisfied", "very satisfied")


@layered_figure(
    "spans", "$Spans by condition", "The $spans that people ended their first round with, and the documents with none."
)
def spans_by_condition(study: Study) -> Table:
    rows, sheets = [], study.sheets.plus(empty=study.sheets["spans"] == 0)
    for name, condition, sums in by_person(study, sheets, "spans", "empty"):
        cells = [sums["rows"], sums["spans"], sums["spans"] / sums["rows"], sums["empty"], sums["empty"] / sums["rows"]]
        rows.append(person_row(study, name, condition, cells))
    columns = [
        *(PERSON, CONDITION, DOCUMENTS, Column("spans", study.say("$Spans"))),
        Column("spans_per_document", "Per document", "coefficient"),
        *(Column("empty", study.say("With no $span")), Column("empty_share", "Share", "percent")),
    ]
    return Table(columns, rows, NO_EFFORT)


@layered_figure(
    "label-distribution",
    "$Spans by label and condition",
    "$Spans of each label in 100 documents. The first p tests their sum. The paper's test (Névéol et al. 2011) is "
    "Wilcoxon's over the labels, which takes them to be independent.",
)
def label_distribution(study: Study) -> Table:
    documents = {condition: len(study.sheets.where(condition=condition)) for condition in CONDITIONS}
    counts = Counter({key: sums["rows"] for key, sums in kept_spans(study).sums(("label", "condition")).items()})
    totals = {label: sum(counts[label, condition] for condition in CONDITIONS) for label, _ in counts}
    labels = sorted(totals, key=lambda label: (-totals[label], study.label_name(label)))
    rates = {c: [share(100 * counts[label, c], n, "no such work") for label in labels] for c, n in documents.items()}
    names = [study.label_name(label) for label in labels]
    rows = [
        Row([name, *(counts[label, c] for c in CONDITIONS), *own], study.documents_url("spans", label=name))
        for label, name, *own in zip(labels, names, *rates.values(), strict=True)
    ]
    finding = ""
    if len(labels) > 1 and all(documents.values()):
        tests = ranks.holm([design.test(study.sheets["spans"]).p for design in designs_of(study)])
        p = min((test.value for test in tests if test.value is not None), default=None)
        papers = ranks.wilcoxon(*([rate.value or 0 for rate in rates[c]] for c in (ASSISTED, SCRATCH))).p
        differs = "differ" if p is not None and p < 0.05 else "do not clearly differ"
        both = f"p: {'undefined' if p is None else written(p, 'p')}; by the paper's test: {written(papers, 'p')}"
        finding = f"Taken together, the labels' counts {differs} between the conditions ({both})."
    columns = [
        LABEL,
        *(Column(condition, title) for condition, title in CONDITIONS.items()),
        *(Column(f"{condition}_rate", f"{title}, in 100", "number") for condition, title in CONDITIONS.items()),
    ]
    series = [Series(CONDITIONS[c], list(own), c == SCRATCH) for c, own in rates.items() if documents[c]]
    empty = study.say("Nobody has marked a $span.") if study.sheets else NO_EFFORT
    return Table(
        columns, rows, empty, finding, Bars(names, series, study.say("$Spans in 100 documents")) if rows else None
    )


@figure(
    "satisfaction",
    "Satisfaction with the suggestions",
    "Each person is asked once at the end of an assisted batch, from 1, very dissatisfied, to 5, very satisfied.",
    layers=None,
)
def satisfaction(study: Study) -> Table:
    answers: dict[tuple[int, int, str], Counter[int]] = {}
    for person, answer in study.assignments.values_list("user", "satisfaction"):
        if answer is None:
            continue
        group = [(1, 0, f"Group {study.groups[person]}")] if study.groups.get(person) else []
        for key in ((0, 0, "Everyone"), *group, (2, study.rank(person), study.names[person])):
            answers.setdefault(key, Counter())[answer] += 1

    def row(key: tuple[int, int, str]) -> Row:
        own = answers[key]
        return Row([key[-1], *(own[n] for n in range(1, 6)), fmean(own.elements())], total=not key[0])

    columns = [Column(name.replace(" ", "_"), name.capitalize()) for name in ANSWERS]
    rows = LazyRows(sorted(answers), row)
    return Table([PERSON, *columns, Column("mean", "Mean", "number")], rows, "Nobody has answered yet.")
