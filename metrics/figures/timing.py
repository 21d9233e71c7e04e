"""Where the time went. Time is active time plus verification time."""

from collections import Counter
from typing import Any

from annotator.charts.kinds import Point, Scatter
from metrics.figures.columns import BATCH, CONDITION, DOCUMENTS, PER_DOCUMENT, PERSON
from metrics.figures.setting import once_per_study
from metrics.figures.study import CONDITIONS, Study
from metrics.figures.table import Column, LazyRows, Row, Table, layered_figure, share
from metrics.measures.counting import ASSISTED
from metrics.measures.facts import Facts

NO_TIME = "No timed work yet. Time is recorded as people label here; imported work has none."
NO_EFFORT = "Nothing has been labelled here yet. Imported work does not count towards effort."
EVERYONE = "Everyone"
Sums = dict[str, int]


def by_person(study: Study, sheets: Facts, *names: str) -> list[tuple[str, str, Sums]]:
    """The sums for each condition: first everyone's, with no name, and then each person's."""
    own = sheets.sums(("annotator", "condition"), *names)
    totals = {condition: Counter[str]() for condition in CONDITIONS}
    for (_, condition), sums in own.items():
        totals[condition].update(sums)
    people = [(study.names[p], c, own[p, c]) for p in study.names for c in CONDITIONS if (p, c) in own]
    alone = len({name for name, _, _ in people}) == 1
    return [("", condition, dict(sums)) for condition, sums in totals.items() if sums and not alone] + people


def person_row(study: Study, name: str, condition: str, cells: list[Any], show: str = "") -> Row:
    """A row for one result of `by_person`, which links to that person's documents in that condition."""
    url = study.documents_url(show, condition=condition, **({"annotator": name} if name else {}))
    return Row([name or EVERYONE, CONDITIONS[condition], *cells], url, total=not name)


@layered_figure(
    "time",
    "Time by person",
    "Active time runs while the document is in front of the person and they are not idle. Verification time is spent "
    "away, on a look-up link. For everyone, a shared batch counts once, and its documents once for each person.",
)
def time_by_person(study: Study) -> Table:
    sheets = study.timed(study.sheets)
    worked = sheets.sums(("annotator", "batch", "condition"))
    batches = Counter((study.names[person], condition) for person, _, condition in worked)
    batches.update(("", condition) for _, condition in {key[1:] for key in worked})  # a shared batch is one batch
    rows = []
    for name, condition, sums in by_person(study, sheets, "active_ms", "verification_ms", "ms", "lookups", "actions"):
        seconds = sums["ms"] / 1000
        cells = [batches[name, condition], sums["rows"], sums["active_ms"] / 1000, sums["verification_ms"] / 1000]
        rates = [seconds / sums["rows"], share(seconds, sums["actions"], "no actions")]
        rows.append(person_row(study, name, condition, [*cells, sums["lookups"], *rates]))
    columns = [
        *(PERSON, CONDITION, Column("batches", "Batches"), DOCUMENTS),
        Column("active_seconds", "Active time", "duration"),
        Column("verification_seconds", "Verification time", "duration"),
        *(Column("lookups", "Look-ups"), PER_DOCUMENT, Column("seconds_per_action", "Per action", "duration")),
    ]
    return Table(columns, rows, NO_TIME)


@once_per_study
def _sittings(study: Study) -> dict[tuple[Any, ...], Sums]:
    """Timed work by person, batch and condition, with the batch's `order` among those that the person worked on."""
    sheets = study.timed(study.sheets)
    found = sheets.sums(("annotator", "batch", "condition"), "ms", "actions")
    done, orders = Counter[int](), {}
    whole = sheets.sums(("annotator", "batch"), "practice")
    for person, batch in sorted(whole, key=lambda key: whole[key]["practice"] / whole[key]["rows"]):
        done[person] += 1
        orders[person, batch] = done[person]
    in_order = sorted(found, key=lambda key: (study.rank(key[0]), orders[key[:2]]))
    return {key: found[key] | {"order": orders[key[:2]]} for key in in_order}


@layered_figure(
    "time-by-order",
    "Time per document, batch after batch",
    "Each dot is one person's mean over a batch, in the order worked. A falling line means that they got quicker.",
)
def time_by_order(study: Study) -> Table:
    return _against(study, Column("order", "Batch, in the order worked"), joined=True)


@layered_figure(
    "time-by-actions",
    "Time against actions",
    "Each dot is one person's mean over a batch, against the fewest actions that the work needed.",
)
def time_by_actions(study: Study) -> Table:
    return _against(study, Column("actions", "Actions per document", "coefficient"), joined=False)


def _against(study: Study, x: Column, *, joined: bool) -> Table:
    found = _sittings(study)
    points = {
        key: Point(
            sums["order"] if joined else sums["actions"] / sums["rows"],
            sums["ms"] / 1000 / sums["rows"],
            study.names[key[0]],
            key[2] == ASSISTED,
        )
        for key, sums in found.items()
    }

    def row(key: tuple[int, int, str]) -> Row:
        (_, batch, condition), point = key, points[key]
        url = study.documents_url(annotator=point.person, batch=batch, condition=condition)
        return Row([point.person, batch, CONDITIONS[condition], found[key]["rows"], point.x, point.y], url)

    chart = Scatter(list(points.values()), x.title, "Seconds per document", joined) if points else None
    columns = [PERSON, BATCH, CONDITION, DOCUMENTS, x, PER_DOCUMENT]
    return Table(columns, LazyRows(list(points), row), NO_TIME, chart=chart)
