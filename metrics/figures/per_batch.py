"""Each person's batches one by one, which are the points of the figures and rank tests of Névéol et al. (2011)."""

from collections.abc import Callable
from statistics import fmean, stdev
from typing import Any

from annotator.charts.kinds import Strips
from annotator.text.divergence import changes_in
from metrics.figures.actions import CHANGES
from metrics.figures.columns import BATCH, CONDITION, DOCUMENTS, PERSON
from metrics.figures.study import CONDITIONS, Study, divergence
from metrics.figures.table import Column, LazyRows, Row, Table, layered_figure
from metrics.figures.timing import NO_EFFORT
from metrics.measures.counting import ASSISTED, DIVERGENCE, SCRATCH

Key = tuple[Any, ...]  # a person, a batch and a condition
# Each with the fewest batches that it needs.
SUMMARIES: dict[str, tuple[Callable[[list[float]], float], int]] = {
    "Mean": (fmean, 1),
    "Standard deviation": (stdev, 2),
}


@layered_figure(
    "per-batch",
    "Each person's batches",
    "Each dot is one person's batch, and the line is the mean of the dots. The table has each batch's totals, as in "
    "Névéol et al. (2011). A batch with control documents counts once in each condition.",
)
def per_batch(study: Study) -> Table:
    by = ("annotator", "batch", "condition")
    sheets = study.sheets.plus(empty=study.sheets["spans"] == 0)
    totals, times = sheets.sums(by, "actions", "spans", "empty", *DIVERGENCE), study.timed(sheets).sums(by, "ms")
    changes = [Column(name, CHANGES[name], "number") for name in changes_in(study.layer)]
    actions = [
        *(Column("actions", "Actions", "number"), *changes),
        *(Column("additions", "Added", "number"), Column("removals", "Removed", "number")),
    ]

    def cells(key: Key) -> list[float | None]:
        seconds = times[key]["ms"] / 1000 if key in times else None
        own, each = totals[key], divergence(totals[key])
        return [own["rows"], seconds, *(getattr(each, column.key) for column in actions), own["spans"], own["empty"]]

    def row(key: Key | Row) -> Row:
        if isinstance(key, Row):
            return key
        person, batch, condition = key
        url = study.documents_url(annotator=study.names[person], batch=batch, condition=condition)
        return Row([study.names[person], batch, CONDITIONS[condition], *cells(key)], url, kind="count")

    by_condition = {condition: [cells(key) for key in totals if key[2] == condition] for condition in CONDITIONS}
    summaries = []
    for title, (summary, fewest) in SUMMARIES.items():
        for condition, name in CONDITIONS.items():
            if len(batches := by_condition[condition]) >= fewest:
                known = ([value for value in column if value is not None] for column in zip(*batches, strict=True))
                values = [summary(each) if len(each) >= fewest else None for each in known]
                summaries.append(Row([title, None, name, *values], total=True))

    def per_document(sums: dict[Key, dict[str, int]], name: str, unit: int = 1) -> tuple[list[float], list[float]]:
        scratch, assisted = (
            [own[name] / unit / own["rows"] for key, own in sums.items() if key[2] == condition]
            for condition in (SCRATCH, ASSISTED)
        )
        return scratch, assisted

    panels = {
        **({"Seconds per document": per_document(times, "ms", 1000)} if times else {}),
        "Actions per document": per_document(totals, "actions"),
        study.say("$Spans per document"): per_document(totals, "spans"),
    }
    keys = sorted(totals, key=lambda key: (study.rank(key[0]), *key[1:]))
    columns = [
        *(PERSON, BATCH, CONDITION, DOCUMENTS, Column("seconds", "Time", "duration"), *actions),
        *(
            Column("spans", study.say("$Spans"), "number"),
            Column("empty", study.say("Documents with no $span"), "number"),
        ),
    ]
    return Table(columns, LazyRows([*summaries, *keys], row), NO_EFFORT, chart=Strips(panels) if totals else None)
