"""A figure as the templates draw it: for a page, and for the report."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from metrics.figures.table import Action, Column, Figure, Row, Table, explained, interval, written
from metrics.measures.intervals import Estimate

MOST_COLUMNS_IN_HALF_A_PAGE = 4


@dataclass(slots=True)
class ShownCell:
    text: str
    interval: str
    numeric: bool
    undefined: bool
    note: str
    note_number: int


@dataclass
class ShownRow:
    cells: list[ShownCell]
    url: str
    action: Action | None
    total: bool
    warning: str


@dataclass
class Shown:
    """A figure with some of its rows written out, and its links."""

    figure: Figure
    table: Table
    rows: list[ShownRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # each stands once below the table, and its cells point to it
    url: str = ""  # of the page with all the rows
    csv_url: str = ""
    chart_url: str = ""

    @property
    def layout(self) -> str:
        if self.chart_url:
            return "card charted"
        wide = self.table.finding or (self.rows and len(self.table.columns) > MOST_COLUMNS_IN_HALF_A_PAGE)
        return {"tiles": "wide", "advice": "card wide"}.get(self.figure.display, "card wide" if wide else "card")

    @property
    def has_more(self) -> bool:
        return len(self.rows) < len(self.table.rows)

    @property
    def has_actions(self) -> bool:
        return any(row.action for row in self.rows)


def show(figure: Figure, table: Table, rows: Iterable[Row]) -> Shown:
    """Writes these rows of the table out as text, and gathers their notes."""
    shown = Shown(figure, table)
    for row in rows:
        cells = [_cell(column, row, place, shown.notes) for place, column in enumerate(table.columns)]
        shown.rows.append(ShownRow(cells, row.url, row.action, row.total, row.warning))
    return shown


def _cell(column: Column, row: Row, place: int, notes: list[str]) -> ShownCell:
    value = row.cells[place]
    kind = row.kind if row.kind and column.kind in ("number", "score") else column.kind
    note = value.note if isinstance(value, Estimate) else ""
    if note and explained(note) not in notes:
        notes.append(explained(note))
    undefined = isinstance(value, Estimate) and value.value is None
    number = notes.index(explained(note)) + 1 if note else 0
    return ShownCell(written(value, kind), interval(value, kind), kind != "text", undefined, note, number)
