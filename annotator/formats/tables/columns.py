"""Finds the text and the id among the columns of a table or the fields of JSON records."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from annotator.errors import InputError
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
UNNAMED = re.compile(r"column \d+")  # what a column without a heading is called


class Columns(Struct, frozen=True):
    """The names of a table's columns, and which of them hold the text and the id."""

    names: tuple[str, ...]
    text: str  # empty if it cannot be told
    id: str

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
    text = _chosen(names, options.text_column, "text_column") or _text_column(names, sample)
    if options.id_column == NO_COLUMN:
        return Columns(tuple(names), text, "")
    others = [name for name in names if name != text]
    identifier = _chosen(names, options.id_column, "id_column") or _id_column(others, sample)
    return Columns(tuple(names), text, identifier)


def _chosen(names: Sequence[str], choice: str, field: str) -> str:
    if not choice or choice in names:
        return choice
    if found := named(names, [plain_name(choice)]):
        return found
    raise InputError(f"there is no column “{choice}”. There are: {', '.join(names)}.", field=field)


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
