"""Reads a scheme's labels from a table with a row for each."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from annotator.errors import InputError
from annotator.formats.tables.columns import named, plain_name
from annotator.formats.tables.rows import read_rows, without_title
from annotator.text.annotations import Kind
from annotator.text.label import Group, Label
from annotator.text.scheme_checks import COLOURS

T = TypeVar("T")

COLUMNS = {
    "name": ("name", "label", "label name", "nombre", "etiqueta", "category", "categoria", "entity", "entidad"),
    "definition": ("definition", "definicion", "description", "descripcion"),
    "examples": ("examples", "example", "ejemplos", "ejemplo"),
    "key": ("key", "shortcut", "hotkey", "tecla", "atajo"),
    "short": ("short", "short name", "abbreviation", "abreviatura"),
    "colour": ("colour", "color"),
    "kind": ("kind", "clase"),
    "heads": ("heads", "from", "head", "desde"),
    "tails": ("tails", "to", "tail", "hasta"),
    "directed": ("directed", "dirigida"),
    "between": ("between", "entre"),
    "group": ("group", "grupo"),
    "one_of": ("one of", "solo una"),
    "required": ("required", "obligatorio"),
}
COLUMNS["name"] += ("labels", "etiquetas", "type", "tipo")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("span", "spans", "entity", "entidad"), "span"),
    **dict.fromkeys(("relation", "relations", "link", "relacion", "enlace"), "relation"),
    **dict.fromkeys(("category", "categories", "categoria"), "category"),
}
_YES_NO = dict.fromkeys(("yes", "y", "true", "x", "1", "1 0", "si"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0 0"), False
)
_BETWEEN = {"spans": "spans", "concepts": "concepts", "conceptos": "concepts"}


def labels_in_table(path: Path, kind: Kind) -> Iterator[Label]:
    """`kind` is that of the rows which do not tell."""
    rows = [[cell.strip() for cell in row.cells] for row in read_rows(path)]
    start = next((index for index, row in enumerate(rows[:10]) if _is_header(row, rows)), None)
    if start is None and len(rows) == 1 and all(len(cell.split()) < 5 for cell in rows[0]):  # the names side by side
        header, rows = ["name"], [[cell] for cell in rows[0] if cell]
    elif start is None:
        header, rows = ["name", "definition", "examples"], [row.cells for row in without_title(read_rows(path))]
    else:
        header, rows = rows[start], rows[start + 1 :]
    places = {field: header.index(name) for field, names in COLUMNS.items() if (name := named(header, names))}
    records = [{field: row[index].strip() for field, index in places.items() if index < len(row)} for row in rows]
    # A team's own table may have a column of that name for something else.
    tells_kinds = any(plain_name(cells.get("kind", "")) in _KINDS for cells in records)
    for cells in records:
        usual = "relation" if cells.get("heads") and cells.get("tails") else kind
        yield _label(cells, _word(cells, "kind", _KINDS, usual) if tells_kinds else usual)


def _label(cells: dict[str, str], kind: Kind) -> Label:
    """Columns of other kinds are passed over, as any unknown column is."""
    colour = cells.get("colour", "").lower()
    label = Label(
        cells.get("name", ""),
        kind=kind,
        short=cells.get("short", ""),
        key=cells.get("key", "").removesuffix(".0"),
        colour=colour if colour in COLOURS else "",
        definition=cells.get("definition", ""),
        examples=listed_in(cells.get("examples", ""), r",\s"),
    )
    if kind == "relation":
        return label.replace(
            heads=listed_in(cells.get("heads", "")),
            tails=listed_in(cells.get("tails", "")),
            directed=_word(cells, "directed", _YES_NO, True),
            between=_word(cells, "between", _BETWEEN, "spans"),
        )
    if kind == "category":
        settings = (_word(cells, field, _YES_NO, False) for field in ("one_of", "required"))
        return label.replace(group=Group(cells.get("group", ""), *settings))
    return label


def listed_in(cell: str, comma: str = ",") -> tuple[str, ...]:
    """The items of a cell. Commas part them only where nothing stronger does."""
    return tuple(filter(None, map(str.strip, re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else comma, cell))))


def _word(cells: dict[str, str], field: str, meanings: Mapping[str, T], if_empty: T) -> T:
    if not (cell := cells.get(field, "")):
        return if_empty
    if plain_name(cell) not in meanings:
        usual = {meaning: word for word, meaning in reversed(list(meanings.items()))}
        cause = f"“{cells.get('name', '')[:100]}” has “{cell[:40]}” under “{COLUMNS[field][0]}”."
        raise InputError(f"{cause} Write one of: {', '.join(reversed(usual.values()))}.")
    return meanings[plain_name(cell)]


def _is_header(row: list[str], rows: list[list[str]]) -> bool:
    """Below the first row, "Name" alone may well be a label."""
    if not named(row, COLUMNS["name"]):
        return False
    others = sum(bool(named(row, names)) for names in COLUMNS.values()) - 1
    return others > 0 or (row is rows[0] and len(row) >= max(map(len, rows)))
