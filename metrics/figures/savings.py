"""What the suggestions saved, against the same people's work from scratch."""

from annotator.models import Purpose
from metrics.figures.actions import actions_saved
from metrics.figures.columns import ACTIONS_SAVED, DOCUMENTS, PER_DOCUMENT, TIME_SAVED
from metrics.figures.setting import once_per_study
from metrics.figures.study import Study, divergence
from metrics.figures.table import Column, ColumnKind, Row, Table, figure, interval, layered_figure, share, written
from metrics.figures.timing import NO_EFFORT
from metrics.measures import savings
from metrics.measures.counting import ASSISTED, DIVERGENCE, ORDINARY, SCRATCH
from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate, undefined

COSTS: dict[str, tuple[str, ColumnKind, int]] = {
    "ms": ("Time", "duration", 1000),
    "actions": ("Actions needed", "coefficient", 1),
    "gestures": ("Gestures really made", "coefficient", 1),
}


def costing(study: Study, sheets: Facts, cost: str) -> Facts:
    """The worksheets for which one of COSTS is known, with that as their column `cost`."""
    sheets = sheets if cost == "actions" else study.timed(sheets)
    return sheets.plus(cost=sheets[cost])


@once_per_study
def against_baseline(study: Study, cost: str) -> dict[int, Estimate]:
    """Each batch's saving, by its number. The baseline is each person's work from scratch in all batches."""
    assisted = study.sheets.where(condition=ASSISTED)
    return savings.by_batch(costing(study, assisted, cost), _baseline(study, cost))


@once_per_study
def saved(study: Study, cost: str) -> Estimate:
    """The share of one of COSTS that suggestions saved: by regression or, for one batch, against the baseline."""
    if study.scope.batch:
        return against_baseline(study, cost).get(study.scope.batch, undefined(savings.NO_ASSISTED_WORK))
    sheets = costing(study, study.sheets, cost)
    return savings.adjusted(sheets) if sheets else undefined("no timed work yet")


def time_saved_sentence(study: Study) -> str:
    saving = saved(study, "ms")
    if saving.value is None:
        return f"Time saved is undefined: {saving.note}."
    size = written(abs(saving.value), "percent")
    found = f"assisted work took {size} {'less' if saving.value >= 0 else 'more'} time than work from scratch"
    if saving.low is None or saving.high is None or saving.note:
        return f"So far, {found}; but {saving.note}."
    if saving.low <= 0 <= saving.high:
        return f"No clear difference yet: {found}, but the saving could be anywhere from {interval(saving, 'percent')}."
    return f"Suggestions {'save' if saving.low > 0 else 'cost'} time: {found}."


def _baseline(study: Study, cost: str) -> Facts:
    return costing(study, study.sheets_of_all_batches.where(purpose=ORDINARY, condition=SCRATCH), cost)


@layered_figure(
    "savings",
    "What the suggestions saved",
    "Assisted work against work from scratch. The adjusted saving allows for who did it, their practice and the "
    "length of the texts. For one batch, each person is compared with all their own work from scratch. Actions saved, "
    "on the Overview, compares with marking the same $spans by hand instead, so it can differ.",
)
def what_was_saved(study: Study) -> Table:
    rows = []
    for cost, (title, kind, unit) in COSTS.items():
        sides = _baseline(study, cost), costing(study, study.sheets.where(condition=ASSISTED), cost)
        scratch, assisted = (share(side.total("cost") / unit, len(side), "no such work") for side in sides)
        plain = 1 - assisted.value / scratch.value if scratch.value and assisted.value is not None else None
        rows.append(Row([title, scratch, assisted, plain, saved(study, cost)], study.documents_url(), kind=kind))
    columns = [
        Column("measure", "Per document", "text"),
        *(Column("scratch", "From scratch", "number"), Column("assisted", "Assisted", "number")),
        *(Column("plain_saving", "Saving, unadjusted", "percent"), Column("saving", "Saving, adjusted", "percent")),
    ]
    if not study.sheets:
        return Table(columns, [], NO_EFFORT)
    return Table(columns, rows, finding=time_saved_sentence(study))


@figure(
    "known-quality",
    "Suggestions of known quality",
    "Work whose suggestions were the gold with errors put in at random, against the same people's ordinary work from "
    "scratch; it is kept out of every other figure.",
)
def known_quality(study: Study) -> Table:
    sheets = study.timed(study.narrowed(study.sheets_of_all_batches).where(purpose=Purpose.QUALITY.value))
    time_saved = savings.by_batch(sheets.plus(cost=sheets["ms"], batch=sheets["quality"]), _baseline(study, "ms"))
    rows = []
    for (quality,), sums in reversed(sheets.sums(("quality",), "ms", *DIVERGENCE).items()):
        cells = [sums["ms"] / 1000 / sums["rows"], actions_saved(divergence(sums)), time_saved[quality]]
        rows.append(Row([quality / 100, sums["rows"], *cells], study.documents_url("known-quality")))
    columns = [
        *(Column("quality", "Gold spans left intact", "percent"), DOCUMENTS, PER_DOCUMENT),
        *(ACTIONS_SAVED, TIME_SAVED),
    ]
    return Table(columns, rows, "None so far. To try it, assign a batch that has gold as a study of known quality.")
