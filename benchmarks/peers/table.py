"""The figures of one run, each with its ratio to the better peer and its target."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.support.figures import duration, table

Figures = dict[tuple[str, str], dict[str, float]]  # by tool and database, then by the key of a row
OURS = "Forelabel"
DATABASES = ("SQLite", "PostgreSQL")


class Row(NamedTuple):
    key: str
    title: str
    times: float = 0  # the target: so many times the better peer
    at_most: float = 0  # or a limit
    written: Callable[[float], str] = duration
    more_is_better: bool = False
    limited_on: tuple[str, ...] = DATABASES


_MB, _COUNT = "{:,.0f} MB".format, "{:,.0f}".format
ROWS = [
    Row("first start", "First start", 5),
    Row("restart", "Restart", 5),
    Row("memory", "Idle memory, sum of processes (limit for SQLite)", at_most=200, written=_MB, limited_on=("SQLite",)),
    Row("memory, shared once", "Idle memory, shared pages once", at_most=200, written=_MB),
    Row("import W1", "Import W1", 10),
    Row("import W2", "Import W2", 5),
    Row("import W4", "Import W4, with relations", 4),
    Row("import with preset", "Import 10,000 plain queries; Forelabel also pre-annotates them", 2),
    Row("export W1", "Export W1", 10),
    Row("export W4", "Export W4, with relations", 4),
    Row("next and submit W1", "Next and submit, W1", 4),
    Row("next and submit W2", "Next and submit, W2", 4),
    Row("crowd", "20 annotators: documents a second", 5, written=_COUNT, more_is_better=True),
    Row("crowd, slow wait", "20 annotators: 95th percentile of a document"),
    Row("crowd, failures", "20 annotators: failed requests", written=_COUNT),
    Row("list", "List 30 of W1", 2),
    Row("search", "Search W1", 4),
    Row("large search", "Search 100,000 queries", 10),
    Row("large search, own page", "The same, by the search page; Forelabel's finds whole words", 10),
    Row("large search, index", "Making that page's index, once"),
    Row("cold page W1", "Cold labelling page, W1", 6),
    Row("cold page W2", "Cold labelling page, W2", 6),
    Row("cold page W3", "Cold labelling page, W3", 6),
    Row("cold page W4", "Cold labelling page, W4, with relations", 4),
    Row("JavaScript", "JavaScript sent", at_most=100, written="{:,.0f} KB".format),
    Row("go on W1", "Enter to the next document, W1", 8),
    Row("go on W2", "Enter to the next document, W2", 8),
    Row("go on W4", "Enter to the next document, W4, with relations", 4),
    *(Row(key, f"Gestures to {key}", at_most=2, written=_COUNT) for key in ("add", "re-label", "resize", "remove")),
    Row("add two", "Gestures to add two, with the label held", at_most=3, written=_COUNT),
    Row("link", "Gestures to link two spans", at_most=1, written=_COUNT),
    Row("link two", "Gestures to make two links of one label", at_most=2, written=_COUNT),
    Row("link and choose", "Gestures to link, where two labels fit", at_most=2, written=_COUNT),
    Row("categorise", "Gestures to give a category", at_most=1, written=_COUNT),
    Row("go on", "Gestures to go on", at_most=1, written=_COUNT),
]


def side_by_side(figures: Figures) -> str:
    header = ["", *(f"{tool}, {database}" for tool, database in figures), "Times the better peer", "Target"]
    return table(header, [_line(row, figures) for row in ROWS if any(row.key in one for one in figures.values())])


def _line(row: Row, figures: Figures) -> list[str]:
    found = {set_up: measured[row.key] for set_up, measured in figures.items() if row.key in measured}
    ours = [found[OURS, database] for database in DATABASES if (OURS, database) in found]
    peers = [value for (tool, _), value in found.items() if tool != OURS]
    ratios = [own / max(peers) if row.more_is_better else min(peers) / own for own in ours if own and peers]
    verdicts = [_verdict(f"{row.times:g}x", ratio >= row.times) for ratio in ratios if row.times]
    if row.at_most:
        limited = [found[OURS, database] for database in row.limited_on if (OURS, database) in found]
        verdicts += [_verdict(f"at most {row.written(row.at_most)}", own <= row.at_most) for own in limited]
    cells = [row.written(found[set_up]) if set_up in found else "" for set_up in figures]
    return [row.title, *cells, "; ".join(f"{ratio:.1f}" for ratio in ratios), "; ".join(dict.fromkeys(verdicts))]


def _verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"
