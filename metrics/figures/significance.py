"""Tests between assisted work and work from scratch: ours, and beside each that of Névéol et al. (2011)."""

from statistics import fmean

import numpy as np
from msgspec import structs

from metrics.figures.columns import LABEL
from metrics.figures.setting import once_per_study
from metrics.figures.study import Study
from metrics.figures.table import Cell, Column, ColumnKind, Row, Table, layered_figure
from metrics.measures import ranks, savings
from metrics.measures.counting import ASSISTED
from metrics.measures.facts import Facts
from metrics.measures.significance import BATCHES, Design, Significance, designs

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


@once_per_study
def designs_of(study: Study) -> list[Design]:
    """The comparisons between the conditions that the work in scope allows."""
    return designs(study.sheets)


def kept_spans(study: Study) -> Facts:
    spans = study.effort("spans")
    return spans.where(~spans.has("outcome", "removals"))


def _cells(result: Significance, *adjusted: Cell) -> list[Cell]:
    papers = result.papers
    points = f"{len(papers.scratch):,} and {len(papers.assisted):,}"
    means = fmean(papers.scratch), fmean(papers.assisted)
    return [result.design, points, *means, result.p, *adjusted, papers.name, papers.p]


def _of_time(study: Study) -> list[Significance]:
    timed, results = study.timed(study.sheets), []
    for design in designs_of(study) if timed is study.sheets else designs(timed):
        result, sheets = design.test(timed["ms"] / 1000), design.sheets
        if design.name == BATCHES and result.p.value is not None:
            note = savings.confounding(sheets.group("annotator"), sheets["practice"], sheets.has("condition", ASSISTED))
            result = structs.replace(result, p=structs.replace(result.p, note=note))
        results.append(result)
    return results


@layered_figure("rank-tests", "Is the difference more than chance?", f"Means per document; {TESTS}.")
def effort_tests(study: Study) -> Table:
    def of(values: np.ndarray) -> list[Significance]:
        return [design.test(values) for design in designs_of(study)]

    measures: list[tuple[str, ColumnKind, str, list[Significance]]] = [
        ("Time", "duration", "", _of_time(study)),
        ("Actions", "coefficient", "changes", of(study.sheets["actions"])),
        (study.say("$Spans"), "coefficient", "", of(study.sheets["spans"])),
        (study.say("Documents with no $span"), "percent", "no-spans", of(study.sheets["spans"] == 0)),
    ]
    rows = [
        Row([title, *_cells(result)], study.documents_url(show), kind=kind)
        for title, kind, show, results in measures
        for result in results
    ]
    return Table([Column("measure", "Measure", "text"), *COLUMNS, *PAPERS], rows, NOT_BOTH)


@layered_figure(
    "label-tests",
    "Do the labels' counts differ by more than chance?",
    f"$Spans in 100 documents; {TESTS}. Holm's p is the first p, allowing for the number of tests.",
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
        Row([name, *_cells(result, adjusted)], study.documents_url("spans", label=name))
        for (name, result), adjusted in zip(tests, ranks.holm([result.p for _, result in tests]), strict=True)
    ]
    return Table([LABEL, *COLUMNS, Column("holm_p", "Holm's p", "p"), *PAPERS], rows, NOT_BOTH)
