"""Categories as one text: in a table's cell, a BioC infon or a GATE feature."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from annotator.formats.parts.json_records import any_text
from annotator.text.annotations import Category

FIELD = "forelabel:categories"  # among a document's metadata, where "categories" may be the user's own
READ_ANYWAY = ("categories", "cats", "label", "accept")  # the fields that readers take for categories unasked
_SEPARATOR = re.compile(r"[;|\r\n]")
_QUOTED = r"""'[^']*'|"[^"]*\""""
_PYTHON_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED})\s*,?\s*)*+\]")  # as pandas writes one


def values_in(cell: Any) -> list[str]:
    """The values that a cell or a JSON field lists, apart at semicolons, bars and line breaks unless it is a list."""
    if isinstance(cell, str) and (cell := cell.strip()).startswith(("[", "{")):
        cell = _parsed(cell)
    if isinstance(cell, dict):  # Label Studio's choices, or spaCy's score for each name
        scored = (name for name, score in cell.items() if isinstance(score, int | float) and score >= 0.5)
        cell = cell.get("choices", list(scored))
    parts = _SEPARATOR.split(cell) if isinstance(cell, str) else cell if isinstance(cell, list) else [cell]
    return [value for part in parts if part is not None and (value := any_text(part).strip())]


def _parsed(cell: str) -> Any:
    try:
        return msgspec.json.decode(cell)
    except (msgspec.DecodeError, RecursionError):
        return [name[1:-1] for name in re.findall(_QUOTED, cell)] if _PYTHON_LIST.fullmatch(cell) else cell


def categories_in(cell: Any) -> list[Category]:
    return list(map(Category, values_in(cell)))


def cell_of(categories: Iterable[Category]) -> str:
    """The names with semicolons between them or, if they would not read back so, as a list in JSON."""
    names = [category.label for category in categories]
    cell = "; ".join(names)
    return cell if values_in(cell) == names else msgspec.json.encode(names).decode()
