"""Reads a scheme's labels from whatever file a team has them in."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from annotator.errors import InputError
from annotator.formats.parts import safe_xml
from annotator.formats.parts.brat_settings import read_labels
from annotator.formats.parts.json_records import parse_json
from annotator.formats.reading.archives import zip_faults
from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.columns import named
from annotator.formats.tables.rows import read_rows, without_title
from annotator.text.label import Label
from annotator.text.scheme_checks import COLOURS, KEYS, completed

COLUMNS = {
    "name": ("name", "label", "label name", "nombre", "etiqueta", "category", "categoria", "entity", "entidad"),
    "definition": ("definition", "definicion", "description", "descripcion"),
    "examples": ("examples", "example", "ejemplos", "ejemplo"),
    "key": ("key", "shortcut", "hotkey", "tecla", "atajo"),
    "short": ("short", "short name", "abbreviation", "abreviatura"),
    "colour": ("colour", "color"),
}
COLUMNS["name"] += ("labels", "etiquetas", "type", "tipo")
TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def read_scheme(path: Path) -> tuple[Label, ...]:
    """The labels in use, checked, and without the ids of any project that they came from."""
    file = InputFile.at(path)
    try:
        with zip_faults(file):
            labels = tuple(label.replace(id="") for label in _labels(path, file) if not label.merged_into)
        if not labels:
            raise InputError("it names no labels.")
        completed(labels)
    except InputError as error:
        raise file.placed(error) from None
    return labels


def _labels(path: Path, file: InputFile) -> list[Label]:
    if file.suffix in TABLES:
        return list(_from_table(path))
    text = file.text().strip()
    if file.suffix == ".conf" or re.search(r"(?m)^\[entities\]", text):
        return read_labels(file)
    if file.suffix == ".toml":
        try:
            return _from_data(tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not valid TOML ({error}).") from error
    if file.suffix == ".json" or text.startswith(("{", "[")):
        return _from_data(parse_json(file, text, ""))
    if text.startswith("<"):
        return _from_label_studio(file)
    if file.suffix in (".yaml", ".yml"):
        raise InputError("YAML cannot be read. Give JSON, TOML, a table, or a name a line.")
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith(("#", "```"))]
    if "\t" in text or len(lines) == 1 or (lines and _heads_a_table(lines[0])):
        return list(_from_table(path))
    lines = [re.sub(r"^([-*•]|\d+[.)])\s+", "", line) for line in lines]
    defined = [match for line in lines if (match := re.fullmatch(r"(.+?)(?::| [-–—=]) (.+)", line))]
    if len(defined) == len(lines) == len({match[1] for match in defined}):
        return [Label(match[1], definition=match[2]) for match in defined]
    return [Label(line) for line in lines]


def _heads_a_table(line: str) -> bool:
    """ "Name" alone may well be a label."""
    cells = re.split("[,;|]", line)
    return bool(named(cells, COLUMNS["name"] if len(cells) > 1 else ("label", "labels", "etiqueta", "etiquetas")))


def _from_data(data: Any) -> list[Label]:
    entries = data.get("labels", data.get("label")) if isinstance(data, dict) else data
    if isinstance(entries, dict):  # each label under its name
        entries = [
            {"name": name} | (entry if isinstance(entry, dict) else {"definition": entry})
            for name, entry in entries.items()
        ]
    if not isinstance(entries, list):
        raise InputError('it needs a list of labels, such as {"labels": [{"name": "Drug"}]}.')
    return [_from_entry(entry, number) for number, entry in enumerate(entries, 1)]


def _from_entry(entry: Any, number: int) -> Label:
    if isinstance(entry, str):
        return Label(entry)
    if isinstance(entry, dict) and "text" in entry and "name" not in entry:  # doccano
        plain = not (entry.get("prefixKey") or entry.get("prefix_key"))
        entry = {"name": entry["text"], "key": _key(entry.get("suffixKey") or entry.get("suffix_key")) if plain else ""}
    elif isinstance(entry, dict):
        fields = {name: field for field, names in COLUMNS.items() if (name := named(entry, names))}
        entry = {fields.get(name, name): value for name, value in entry.items() if value is not None}
        entry |= {name: str(entry[name]) for name in ("key", "id") if name in entry}
        if str(entry.get("colour")).startswith("#"):  # another tool's
            del entry["colour"]
    try:
        label = msgspec.convert(entry, Label)
    except msgspec.ValidationError as error:
        raise InputError(f"label {number} cannot be read: {error}.") from error
    if label.kind != "span":
        raise InputError(f"label {number} is for a {label.kind}, and only spans can be labelled.")
    return label


def _key(given: Any) -> str:
    """Another tool's shortcut, if it is one here too."""
    return str(given).lower() if str(given).lower() in set(KEYS) else ""


def _from_label_studio(file: InputFile) -> list[Label]:
    labels = safe_xml.root(file).iter("Label")
    return [
        Label(label.get("value", ""), key=_key(label.get("hotkey")), definition=label.get("hint", ""))
        for label in labels
    ]


def _from_table(path: Path) -> Iterator[Label]:
    rows = [[cell.strip() for cell in row.cells] for row in read_rows(path)]
    start = next((index for index, row in enumerate(rows[:10]) if _is_header(row, rows)), None)
    if start is None and len(rows) == 1 and all(len(cell.split()) < 5 for cell in rows[0]):  # the names side by side
        header, rows = ["name"], [[cell] for cell in rows[0] if cell]
    elif start is None:
        header, rows = ["name", "definition", "examples"], [row.cells for row in without_title(read_rows(path))]
    else:
        header, rows = rows[start], rows[start + 1 :]
    places = {field: header.index(name) for field, names in COLUMNS.items() if (name := named(header, names))}
    for row in rows:
        cells = {field: row[index].strip() for field, index in places.items() if index < len(row)}
        examples = cells.pop("examples", "")
        parts = re.split(r"[;|\n]" if re.search(r"[;|\n]", examples) else r",\s", examples)
        cells["key"] = cells.get("key", "").removesuffix(".0")
        colour = cells.pop("colour", "").lower()
        label = Label(cells.pop("name", ""), examples=tuple(filter(None, map(str.strip, parts))))
        yield label.replace(colour=colour if colour in COLOURS else "", **cells)


def _is_header(row: list[str], rows: list[list[str]]) -> bool:
    """Below the first row, "Name" alone may well be a label."""
    if not named(row, COLUMNS["name"]):
        return False
    others = sum(bool(named(row, names)) for names in COLUMNS.values()) - 1
    return others > 0 or (row is rows[0] and len(row) >= max(map(len, rows)))
