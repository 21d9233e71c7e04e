"""Tests between assisted work and work from scratch: ours, and beside each that of Névéol et al. (2011)."""

from statistics import fmean

import numpy as np
from msgspec import structs

from annotator.charts.kinds import Strips
from metrics.figures.agreement import gains
from metrics.figures.columns import LABEL
from metrics.figures.setting import once_per_study
from metrics.figures.study import Study
from metrics.figures.table import (
    Cell,
    Column,
    ColumnKind,
    Row,
    Table,
    explained,
    layered_figure,
    with_interval,
    written,
)
from metrics.measures import ranks, savings
from metrics.measures.counting import ASSISTED, SCRATCH
from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate
from metrics.measures.significance import BATCHES, Design, Significance, designs

NOT_BOTH = "This needs finished work in both conditions."
COLUMNS = [
    *(Column("test", "Compared", "text"), Column("points", "People's batches", "text")),
    *(Column("scratch", "From scratch", "number"), Column("assisted", "Assisted", "number"), Column("p", "p", "p")),
]
PAPERS = [Column("paper_test", "The paper's test", "text"), Column("paper_p", "Its p", "p")]
TESTS = (
    "A p under 0.05 means that chance alone would rarely give such a difference. Go by the first p, from a t test "
    "that counts a shared document or batch once. The paper's test (Névéol et al. 2011) counts each person's batch as "
    "separate evidence, which holds only if nobody shares one. The means count as that test does, so the first p need "
    "not follow them. Control documents are compared with as many assisted ones from the same person's batch"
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


@layered_figure("rank-tests", "Is the difference more than chance?", f"Means per document. {TESTS}.")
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
    "agreement-test",
    "Do people agree more with suggestions?",
    "Each dot is two people's micro F. Névéol et al. (2011) compare such dots by a rank test, which counts each pair "
    "as separate evidence. But the pairs share their people and their documents, so its p is often small by chance "
    "alone. Go by our 95% interval, which allows for that.",
)
def agreement_test(study: Study) -> Table:
    columns = [
        *(Column("test", "Test", "text"), Column("pairs", "Pairs of people", "text")),
        *(Column("scratch", "From scratch", "score"), Column("assisted", "Assisted", "score")),
        *(Column("gain", "Gain", "points"), Column("paper_p", "p, by the paper's tests", "p")),
    ]
    ours = gains(study).get(study.scope.match)
    if ours is None or ours.value is None:
        return Table(columns, [], study.say("This needs shared documents with $spans, in both conditions."))
    scratch, assisted = (study.agreement(condition).f_by_pair for condition in (SCRATCH, ASSISTED))
    tests = [papers := ranks.mann_whitney([*assisted.values()], [*scratch.values()])]
    if both := [pair for pair in scratch if pair in assisted]:
        tests.append(ranks.wilcoxon([assisted[pair] for pair in both], [scratch[pair] for pair in both]))

    def row(name: str, test: ranks.RankTestResult, gain: Estimate | None, p: Estimate | None) -> Row:
        without, helped = fmean(test.scratch), fmean(test.assisted)
        pairs = f"{len(test.scratch):,} and {len(test.assisted):,}"
        return Row([name, pairs, without, helped, gain or helped - without, p], study.documents_url("disagreements"))

    rows = [row("Bootstrap (ours)", papers, ours, None), *(row(test.name, test, None, test.p) for test in tests)]
    dots = Strips(
        {f"Agreement ({study.f_name})": ([100 * f for f in papers.scratch], [100 * f for f in papers.assisted])}
    )
    # The paper does not say which of the two it used, and they can fall on either side of 0.05.
    found = " or ".join(f"{written(test.p, 'p')} ({test.name})" for test in tests if test.p.value is not None)
    finding = f"{_gain_in_words(ours)} By the paper's tests, p is {found}." if found else _gain_in_words(ours)
    return Table(columns, rows, finding=finding, chart=dots)


def _gain_in_words(gain: Estimate) -> str:
    points = f"{with_interval(gain, 'points')} points"
    if gain.low is None or gain.high is None or gain.low <= 0 <= gain.high:
        return f"No clear difference: with suggestions, agreement changes by {points}."
    found = f"With suggestions, people agree {'more' if gain.low > 0 else 'less'}: {points}"
    return f"{found}, for {explained(gain.note)}." if gain.note else f"{found}."


@layered_figure(
    "label-tests",
    "Do the labels' counts differ by more than chance?",
    f"$Spans in 100 documents. {TESTS}. Holm's p is the first p, allowing for the number of tests.",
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
