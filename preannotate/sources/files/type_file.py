"""A type table as rows of a type and its label. A third cell, "concept" or "term", makes the row an exception."""

from pathlib import Path

from annotator.errors import InputError
from annotator.formats.tables.columns import plain_name
from annotator.formats.tables.rows import read_rows, without_title
from preannotate.sources.type_table import TypeTable


def read_type_table(path: Path) -> TypeTable:
    rows: dict[str, dict[str, str]] = {"type": {}, "concept": {}, "term": {}}
    for line, cells in without_title(read_rows(path)):
        key, label, kind = (cell.strip() for cell in [*cells, "", ""][:3])
        if (kind := kind.lower() or "type") in rows and plain_name(label) not in ("label", "etiqueta"):
            rows[kind][key] = label
        elif any(rows.values()):
            raise InputError("the third cell must be empty, “concept” or “term”.", place=f"{path.name}, line {line}")
    if not any(label for labels in rows.values() for label in labels.values()):
        raise InputError("each row needs a type and a label, such as: T047,Disease", place=path.name)
    return TypeTable(rows["type"], rows["concept"], rows["term"])
