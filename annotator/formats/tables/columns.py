"""Finds the text and the id among the columns of a table or the fields of JSON records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.parts.category_cells import READ_ANYWAY, values_in
from annotator.formats.reading.inputs import NO_COLUMN, ReadOptions
from annotator.text.folding import phrase_key

SAMPLE_ROWS = 200  # from which the layout of a table or of records is told
# Headings, best first. The sure ones count whatever their column holds.
SURE_TEXT_NAMES = ("text", "texto")
TEXT_NAMES = (
    *SURE_TEXT_NAMES,
    *("full text", "sentence", "frase", "oracion", "query", "consulta", "abstract", "resumen", "content", "contenido"),
    *("body", "cuerpo", "document", "documento", "paragraph", "parrafo", "question", "pregunta"),
    *("texts", "textos", "sentences", "frases", "oraciones", "queries", "consultas"),
)
SURE_ID_NAMES = ("id", "identifier", "identificador", "doc id", "docid", "document id", "id documento", "qid", "pmid")
ID_NAMES = (
    *SURE_ID_NAMES,
    *("uid", "uuid", "key", "clave", "code", "codigo", "ref", "referencia", "n", "no", "num", "number", "numero"),
)
_NO_WORDS = re.compile(r"[\W\d]*+|\s*+[^\s\d]{0,20}\d\S*+\s*")  # a number or a code
MOST_CATEGORIES, LONGEST_CATEGORY = 30, 60  # in a column that is offered as one of categories
UNNAMED = re.compile(r"column \d+")  # what a column without a heading is called


class Columns(Struct, frozen=True):
    """The names of a table's columns, and which of them hold the text and the id."""

    names: tuple[str, ...]
    text: str  # empty if it cannot be told
    id: str
    categories: tuple[str, ...] = ()  # those that look as if they held categories

    def require_text(self) -> None:
        if not self.text:
            raise InputError(f"choose the column that holds the text: {', '.join(self.names)}.", field="text_column")


def plain_name(name: str) -> str:
    """A heading without case, accents or punctuation: `Nº_Oración` and `noOracion` are both `no oracion`."""
    return phrase_key(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name))


def named(names: Iterable[str], wanted: Iterable[str]) -> str:
    """The column that has the earliest of the wanted plain names."""
    plain = {plain_name(name): name for name in reversed(list(names))}
    return next((plain[name] for name in wanted if name in plain), "")


def choose_columns(names: Sequence[str], sample: Sequence[dict[str, Any]], options: ReadOptions) -> Columns:
    """Picks the text and id columns: what the user chose; else by the headings; else by what the first records hold."""
    free = [name for name in names if not any(is_column(name, choice) for choice in options.category_columns)]
    text = chosen_column(names, options.text_column, "text_column") or _text_column(free or names, sample)
    identifier = ""
    if options.id_column != NO_COLUMN:
        others = [name for name in free if name != text]
        identifier = chosen_column(names, options.id_column, "id_column") or _id_column(others, sample)
    if both := next((name for name in (text, identifier) if name and name not in free), ""):
        cause = f"the column “{both}” cannot hold both the categories and the {'text' if both == text else 'id'}."
        raise InputError(cause, field="category_columns")
    return Columns(tuple(names), text, identifier, _category_columns(sample, {text, identifier}))


def is_column(name: str, choice: str) -> bool:
    """Whether a person who typed `choice` means this heading."""
    return name == choice or plain_name(name) == (plain_name(choice) or None)


def chosen_column(names: Sequence[str], choice: str, field: str) -> str:
    """The heading that a person means, for the option `field`."""
    if not choice or choice in names:
        return choice
    if found := next((name for name in names if is_column(name, choice)), ""):
        return found
    raise InputError(f"there is no column “{choice}”. There are: {', '.join(names) or 'none'}.", field=field)


def _category_columns(sample: Sequence[dict[str, Any]], taken: set[str]) -> tuple[str, ...]:
    """The columns with a few short values. In more than a handful of rows, some of them must repeat."""
    cells: dict[str, list[str]] = defaultdict(list)
    for row in sample:
        for name, cell in row.items():
            if name not in taken and _may_be_categories(name, cell):
                cells[name] += values_in(cell)
    return tuple(
        name
        for name, values in cells.items()
        if 0 < len(set(values)) <= min(MOST_CATEGORIES, max(5, len(values) // 2))
        and max(map(len, values)) <= LONGEST_CATEGORY
        and not any(value.startswith(("{", "[")) for value in values)
    )


def _may_be_categories(name: str, cell: Any) -> bool:
    if isinstance(cell, list):
        return name not in READ_ANYWAY and all(isinstance(value, str) for value in cell)
    return not isinstance(cell, dict) and name.lower() not in ("annotator", "offset")


def _text_column(names: Sequence[str], sample: Sequence[dict[str, Any]]) -> str:
    if len(names) == 1:
        return names[0]
    texts = {name: [row[name] for row in sample if isinstance(row.get(name), str)] for name in names}
    words = {name: sum(len(text.split()) for text in values) for name, values in texts.items()}
    lettered = [name for name in names if not all(_NO_WORDS.fullmatch(text) for text in texts[name])]
    if found := named(names, SURE_TEXT_NAMES):
        return found
    # "Document" may head a column of file names, so a heading counts only for a column with real words.
    most = max(words.values(), default=0)
    likely = [name for name in lettered if words[name] * 2 >= most]
    hinted = [name for name in likely if not set(plain_name(name).split()).isdisjoint(TEXT_NAMES)]
    likely = [name for name in likely if name != named(names, ID_NAMES)]
    return named(likely, TEXT_NAMES) or next((group[0] for group in (hinted, likely) if len(group) == 1), "")


def _id_column(names: Sequence[str], sample: Sequence[dict[str, Any]]) -> str:
    if found := named(names, SURE_ID_NAMES):
        return found
    # "Patient id" or "code" names the documents only if no two share it.
    unique = [name for name in names if len({str(row.get(name) or "") for row in sample} - {""}) == len(sample)]
    # In a table with no header, it is a column of single words or numbers.
    codes = [
        name for name in unique if UNNAMED.fullmatch(name) and all(len(str(row[name]).split()) == 1 for row in sample)
    ]
    return named(unique, ID_NAMES) or next(
        iter([name for name in unique if "id" in plain_name(name).split()] + codes), ""
    )
