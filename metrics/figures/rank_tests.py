"""Tests between assisted work and work from scratch: ours, and beside each that of Névéol et al. (2011)."""

from statistics import fmean

import numpy as np
from msgspec import structs

from metrics.figures.columns import LABEL
from metrics.figures.study import Study, shared
from metrics.figures.table import Cell, Column, Kind, Row, Table, figure
from metrics.measures import ranks, savings
from metrics.measures.counting import ASSISTED
from metrics.measures.facts import Facts
from metrics.measures.significance import BATCHES, Design, Outcome, designs

NOT_BOTH = "This needs finished work in both conditions."
COLUMNS = [
    *(Column("test", "Compared", "text"), Column("points", "People's batches", "text")),
    *(Column("scratch", "From scratch", "number"), Column("assisted", "Assisted", "number"), Column("p", "p", "p")),
]
PAPERS = [Column("paper_test", "The paper's test", "text"), Column("paper_p", "The paper's p", "p")]
TESTS = (
    "control documents are set against as many assisted ones, drawn from the same person's batch; "
    "p is from a t test that counts a shared document or batch once; the paper's test (Névéol et al. 2011) takes each "
    "person's batch to be independent, which holds only where nobody shares one"
)


@shared
def designs_of(study: Study) -> list[Design]:
    return designs(study.sheets)


def kept_spans(study: Study) -> Facts:
    spans = study.effort("spans")
    return spans.where(~spans.has("outcome", "removals"))


def _cells(outcome: Outcome, *adjusted: Cell) -> list[Cell]:
    papers = outcome.papers
    points = f"{len(papers.scratch):,} and {len(papers.assisted):,}"
    means = fmean(papers.scratch), fmean(papers.assisted)
    return [outcome.design, points, *means, outcome.p, *adjusted, papers.name, papers.p]


def _of_time(study: Study) -> list[Outcome]:
    timed, outcomes = study.timed(study.sheets), []
    for design in designs_of(study) if timed is study.sheets else designs(timed):
        outcome, sheets = design.test(timed["ms"] / 1000), design.sheets
        if design.name == BATCHES and outcome.p.value is not None:
            note = savings.confounding(sheets.group("annotator"), sheets["practice"], sheets.has("condition", ASSISTED))
            outcome = structs.replace(outcome, p=structs.replace(outcome.p, note=note))
        outcomes.append(outcome)
    return outcomes


@figure("rank-tests", "Is the difference more than chance?", f"Means per document; {TESTS}.")
def effort_tests(study: Study) -> Table:
    def of(values: np.ndarray) -> list[Outcome]:
        return [design.test(values) for design in designs_of(study)]

    measures: list[tuple[str, Kind, str, list[Outcome]]] = [
        ("Time", "duration", "", _of_time(study)),
        ("Actions", "coefficient", "changes", of(study.sheets["actions"])),
        ("Spans", "coefficient", "", of(study.sheets["spans"])),
        ("Documents with no span", "percent", "no-spans", of(study.sheets["spans"] == 0)),
    ]
    rows = [
        Row([title, *_cells(outcome)], study.documents(show), kind=kind)
        for title, kind, show, outcomes in measures
        for outcome in outcomes
    ]
    return Table([Column("measure", "Measure", "text"), *COLUMNS, *PAPERS], rows, NOT_BOTH)


@figure(
    "label-tests",
    "Do the labels' counts differ by more than chance?",
    f"Spans in 100 documents; {TESTS}. Holm's p is the first p, allowing for the number of tests.",
)
def label_tests(study: Study) -> Table:
    tests = []
    if designs_of(study):
        spans = kept_spans(study)
        spans = spans.plus(sheet=spans.rows_in(study.sheets, "document", "annotator"))
        spans = spans.where(spans["sheet"] >= 0)
        for label in sorted(spans.distinct("label"), key=study.label_name):
            counts = 100 * np.bincount(spans.where(label=label)["sheet"], minlength=len(study.sheets))
            tests += [(study.label_name(label), design.test(counts)) for design in designs_of(study)]
    rows = [
        Row([name, *_cells(outcome, adjusted)], study.documents("spans", label=name))
        for (name, outcome), adjusted in zip(tests, ranks.holm([outcome.p for _, outcome in tests]), strict=True)
    ]
    return Table([LABEL, *COLUMNS, Column("holm_p", "Holm's p", "p"), *PAPERS], rows, NOT_BOTH)
