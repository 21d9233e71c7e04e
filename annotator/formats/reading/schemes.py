"""Reads a scheme's labels from whatever file a team has them in."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import msgspec

from annotator.errors import InputError
from annotator.formats.parts import safe_xml
from annotator.formats.parts.brat_settings import read_labels
from annotator.formats.parts.json_records import parse_json
from annotator.formats.reading.archives import zip_faults
from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.scheme_tables import COLUMNS, labels_in_table, listed_in
from annotator.formats.tables.columns import named
from annotator.text.annotations import Kind
from annotator.text.label import Attribute, Group, Label, label_key
from annotator.text.scheme import Scheme
from annotator.text.scheme_checks import KEYS, tidied

TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_LISTS = ("heads", "tails", "vocabularies")  # of names, where a file may give just one


def read_scheme(path: Path, kind: Kind = "span") -> tuple[Label, ...]:
    """The labels in use, checked, and without the ids of any project that they came from.

    `kind` is for files that do not say, such as lists of names and doccano's. A relation may name span labels that the
    file lacks, since the project may have them.
    """
    file = InputFile.at(path)
    try:
        with zip_faults(file):
            found = [label for label in _labels(path, file, kind) if not label.merged_into]
        labels = tidied(label.replace(id="", head_ids=(), tail_ids=()) for label in found)
        if not labels:
            raise InputError("it names no labels.")
    except InputError as error:
        raise file.placed(error) from None
    scheme = Scheme(tuple(labels))

    def spelled(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(label.name if (label := scheme.find(name)) else name for name in names)

    return tuple(label.replace(heads=spelled(label.heads), tails=spelled(label.tails)) for label in labels)


def _labels(path: Path, file: InputFile, kind: Kind) -> list[Label]:
    if file.suffix in TABLES:
        return list(labels_in_table(path, kind))
    text = file.text().strip()
    if file.suffix == ".conf" or re.search(r"(?m)^\[entities\]", text):
        return read_labels(file)
    if file.suffix == ".toml":
        try:
            return _from_data(tomllib.loads(text), kind)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not valid TOML ({error}).") from error
    if file.suffix == ".json" or text.startswith(("{", "[")):
        return _from_data(parse_json(file, text, ""), kind)
    if text.startswith("<"):
        return _from_label_studio(file)
    if file.suffix in (".yaml", ".yml"):
        raise InputError("YAML cannot be read. Give JSON, TOML, a table, or a name a line.")
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith(("#", "```"))]
    if "\t" in text or len(lines) == 1 or (lines and _heads_a_table(lines[0])):
        return list(labels_in_table(path, kind))
    lines = [re.sub(r"^([-*•]|\d+[.)])\s+", "", line) for line in lines]
    defined = [match for line in lines if (match := re.fullmatch(r"(.+?)(?::| [-–—=]) (.+)", line))]
    if len(defined) == len(lines) == len({match[1] for match in defined}):
        return [Label(match[1], definition=match[2], kind=kind) for match in defined]
    return [Label(line, kind=kind) for line in lines]


def _heads_a_table(line: str) -> bool:
    """ "Name" alone may well be a label."""
    cells = re.split("[,;|]", line)
    return bool(named(cells, COLUMNS["name"] if len(cells) > 1 else ("label", "labels", "etiqueta", "etiquetas")))


def _from_data(data: Any, kind: Kind) -> list[Label]:
    entries = data.get("labels", data.get("label")) if isinstance(data, dict) else data
    if isinstance(entries, dict):  # each label under its name
        entries = [
            {"name": name} | (entry if isinstance(entry, dict) else {"definition": entry})
            for name, entry in entries.items()
        ]
    if not isinstance(entries, list):
        raise InputError('it needs a list of labels, such as {"labels": [{"name": "Drug"}]}.')
    return [_from_entry(entry, number, kind) for number, entry in enumerate(entries, 1)]


def _from_entry(entry: Any, number: int, kind: Kind) -> Label:
    if isinstance(entry, str):
        return Label(entry, kind=kind)
    if isinstance(entry, dict) and "text" in entry and "name" not in entry:  # doccano
        plain = not (entry.get("prefixKey") or entry.get("prefix_key"))
        entry = {"name": entry["text"], "key": _key(entry.get("suffixKey") or entry.get("suffix_key")) if plain else ""}
        entry["kind"] = kind  # its files for spans, relations and categories look alike
    elif isinstance(entry, dict):
        fields = {name: field for field, names in COLUMNS.items() if (name := named(entry, names))}
        entry = {fields.get(name, name): value for name, value in entry.items() if value is not None}
        entry |= {name: str(entry[name]) for name in ("key", "id") if name in entry}
        if str(entry.get("colour")).startswith("#"):  # another tool's
            del entry["colour"]
        entry |= {name: [entry[name]] for name in _LISTS if isinstance(entry.get(name), str)}
        if isinstance(entry.get("group", ""), str):
            entry["group"] = {"name": entry.pop("group", "")}
            entry["group"] |= {name: entry.pop(name) for name in ("one_of", "required") if name in entry}
    try:
        return msgspec.convert(entry, Label)
    except msgspec.ValidationError as error:
        raise InputError(f"label {number} cannot be read: {error}.") from error


def _key(given: Any) -> str:
    """Another tool's shortcut, if it is one here too."""
    return str(given).lower() if str(given).lower() in set(KEYS) else ""


def _from_label_studio(file: InputFile) -> list[Label]:
    """https://labelstud.io/tags/choices: those asked for each region are attributes, and the others groups."""
    root = safe_xml.root(file)

    def label(tag: Element, kind: Kind, **more: Any) -> Label:
        return Label(
            tag.get("value", ""), kind=kind, key=_key(tag.get("hotkey")), definition=tag.get("hint", ""), **more
        )

    per_region = [tag for tag in root.iter("Choices") if _is_set(tag, "perRegion")]
    labels = [label(tag, "span", attributes=tuple(_attributes_of(tag, per_region))) for tag in root.iter("Label")]
    labels += [label(tag, "relation") for tag in root.iter("Relation")]
    categories = [
        label(
            choice,
            "category",
            group=Group(tag.get("name", ""), tag.get("choice") != "multiple", _is_set(tag, "required")),
        )
        for tag in root.iter("Choices")
        if not _is_set(tag, "perRegion")
        for choice in tag.iter("Choice")
    ]
    # Two questions may both be answered "Yes" there, but a category is known by its name alone.
    times = Counter(label_key(one.name) for one in categories)
    return labels + [
        one.replace(name=f"{one.group.name}: {one.name}") if times[label_key(one.name)] > 1 else one
        for one in categories
    ]


def _attributes_of(label: Element, per_region: list[Element]) -> Iterator[Attribute]:
    for tag in per_region:
        only = listed_in(tag.get("whenLabelValue", ""))
        if not only or label.get("value") in only:
            values = {choice.get("value", ""): _is_set(choice, "selected") for choice in tag.iter("Choice")}
            default = next((value for value, selected in values.items() if selected), "")
            yield Attribute(tag.get("name", ""), tuple(values), required=_is_set(tag, "required"), default=default)


def _is_set(tag: Element, name: str) -> bool:
    return tag.get(name, "").lower() == "true"
