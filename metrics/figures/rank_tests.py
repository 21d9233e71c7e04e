"""The tests of Névéol et al. (2011) between assisted work and work from scratch."""

from collections.abc import Hashable
from statistics import fmean

import numpy as np

from metrics.figures.columns import LABEL
from metrics.figures.output import kept_spans
from metrics.figures.study import CONDITIONS, Study, shared
from metrics.figures.table import Cell, Column, Kind, Row, Table, figure
from metrics.measures import ranks
from metrics.measures.counting import ASSISTED, SCRATCH
from metrics.measures.facts import Facts
from metrics.measures.intervals import undefined

NOT_BOTH = "This needs finished work in both conditions."
COLUMNS = [
    *(Column("test", "Test", "text"), Column("points", "Batches compared", "text")),
    *(Column("scratch", "From scratch", "number"), Column("assisted", "Assisted", "number"), Column("p", "p", "p")),
]
POINTS = (
    "one point for each person's batch and condition: Mann-Whitney between whole batches, and Wilcoxon between a "
    "batch's control documents and as many of its others"
)


class Points:
    def __init__(self, sheets: Facts) -> None:
        self.sheets = ranks.with_equal_halves(sheets)
        self._groups = self.sheets.group("annotator", "batch", "condition")
        self._keys = list(
            zip(*(self.sheets.keys(self._groups, name) for name in ("annotator", "batch", "condition")), strict=True)
        )

    def compare(self, values: np.ndarray) -> list[ranks.RankTest]:
        """`values` has one for each of `sheets`, and a point is their mean."""
        sides: dict[str, dict[Hashable, float]] = {ASSISTED: {}, SCRATCH: {}}
        means = (self._groups.sum(values) / self._groups.sum()).tolist()
        for (person, batch, condition), mean in zip(self._keys, means, strict=True):
            sides[condition][person, batch] = mean
        return ranks.compare(sides[ASSISTED], sides[SCRATCH])


@shared
def _points(study: Study) -> Points | None:
    return Points(study.sheets) if len(study.sheets.distinct("condition")) == len(CONDITIONS) else None


def _cells(test: ranks.RankTest) -> list[Cell]:
    means = [fmean(side) if side else undefined("no such work") for side in (test.scratch, test.assisted)]
    return [test.name, f"{len(test.scratch):,} and {len(test.assisted):,}", *means, test.p]


@figure(
    "rank-tests", "Is the difference more than chance?", f"Means per document, with {POINTS}; p under 0.05 says yes."
)
def effort_tests(study: Study) -> Table:
    measures: list[tuple[str, Kind, str, list[ranks.RankTest]]] = []
    if points := _points(study):
        timed, sheets = Points(study.timed(study.sheets)), points.sheets
        measures = [
            ("Time", "duration", "", timed.compare(timed.sheets["ms"] / 1000)),
            ("Actions", "coefficient", "changes", points.compare(sheets["actions"])),
            ("Spans", "coefficient", "", points.compare(sheets["spans"])),
            ("Documents with no span", "percent", "no-spans", points.compare(sheets["spans"] == 0)),
        ]
    rows = [
        Row([title, *_cells(test)], study.documents(show), kind=kind)
        for title, kind, show, tests in measures
        for test in tests
    ]
    return Table([Column("measure", "Measure", "text"), *COLUMNS], rows, NOT_BOTH)


@figure(
    "label-tests",
    "Do the labels' counts differ by more than chance?",
    f"Spans in 100 documents, with {POINTS}; Holm's p allows for the number of tests.",
)
def label_tests(study: Study) -> Table:
    tests = []
    if points := _points(study):
        spans = kept_spans(study)
        spans = spans.plus(sheet=spans.rows_in(points.sheets, "document", "annotator"))
        spans = spans.where(spans["sheet"] >= 0)
        for label in sorted(spans.distinct("label"), key=study.label_name):
            counts = np.bincount(spans.where(label=label)["sheet"], minlength=len(points.sheets))
            tests += [(study.label_name(label), test) for test in points.compare(100 * counts)]
    rows = [
        Row([name, *_cells(test), adjusted], study.documents("spans", label=name))
        for (name, test), adjusted in zip(tests, ranks.holm([test.p for _, test in tests]), strict=True)
    ]
    return Table([LABEL, *COLUMNS, Column("holm_p", "Holm's p", "p")], rows, NOT_BOTH)
