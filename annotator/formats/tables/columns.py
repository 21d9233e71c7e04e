"""Finds the text and the id among the columns of a table or the fields of JSON records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.parts.category_cells import READ_ANYWAY, values_in
from annotator.formats.reading.inputs import NO_COLUMN, InputFile, ReadOptions
from annotator.text.folding import phrase_key
from annotator.text.scripts import CJK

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
# Columns that may have the most words, and are no text all the same.
_NOT_TEXT = re.compile(
    r"\b(?:authors?|autor(?:es)?|affiliations?|address(?:es)?|keywords?|references|journal|lang|language|idioma"
    r"|url|link|path|filename|mesh|tags|annotator)\b"
)
_WRITTEN = {*TEXT_NAMES, "report", "entry", "note", "notes", "comment", "comments", "search"}  # as in "path report"
_NO_PROSE = re.compile(
    r"""\s*(?:[\[{]+\s*['"\d{]|https?://\S+\s*$"""
    r"|[A-Z][\w'-]+,? (?:[A-Z]\.? ?){1,3}[;,] (?:[^\W\da-z]|&|(?:et|and|van|von|de|del) ))"  # one author, and the next
)
_IDEOGRAPH = re.compile(f"[{CJK}]")  # of a script without spaces, about two to a word
_REFERENCE_TAG = re.compile(r"[A-Z][A-Z0-9]")
_NO_WORDS = re.compile(r"[\W\d]*+|\s*+[^\s\d]{0,20}\d\S*+\s*")  # a number or a code
MOST_CATEGORIES, LONGEST_CATEGORY = 30, 60  # in a column that is offered as one of categories
UNNAMED = re.compile(r"column \d+")  # what a column without a heading is called


class Columns(Struct, frozen=True):
    """The names of a table's columns, and which of them hold the text and the id."""

    names: tuple[str, ...]
    text: str  # empty if it cannot be told
    id: str
    categories: tuple[str, ...] = ()  # those that look as if they held categories
    guessed: bool = False  # whether the text's column was taken among several for what it holds, and not by its heading
    offsets: str = ""  # the names of two that seem to say where a span starts and ends

    def note_doubts(self, file: InputFile) -> None:
        if self.guessed:
            file.note("Texts taken from the column with the most words, since none is called “text”", f"“{self.text}”")
        if self.offsets:
            file.note("Columns that look like a span's offsets, but are only kept as metadata", self.offsets, 2)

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
    text, guessed = chosen_column(names, options.text_column, "text_column"), False
    if not text:
        text, guessed = _text_column(free or names, sample)
    identifier = ""
    if options.id_column != NO_COLUMN:
        others = [name for name in free if name != text]
        identifier = chosen_column(names, options.id_column, "id_column") or _id_column(others, sample, names)
    if both := next((name for name in (text, identifier) if name and name not in free), ""):
        cause = f"the column “{both}” cannot hold both the categories and the {'text' if both == text else 'id'}."
        raise InputError(cause, field="category_columns")
    categories = _category_columns(sample, {text, identifier})
    return Columns(tuple(names), text, identifier, categories, guessed, _offset_columns(names, sample, text))


def _offset_columns(names: Sequence[str], sample: Sequence[dict[str, Any]], text: str) -> str:
    start, end = (
        next((name for name in names if words & set(plain_name(name).split())), "")
        for words in ({"start", "begin", "inicio"}, {"end", "stop", "fin"})
    )
    rows = [(str(row[start]), str(row[end]), str(row.get(text))) for row in sample if start in row and row.get(end)]
    fit = (since.isdecimal() and to.isdecimal() and float(since) < float(to) <= len(words) for since, to, words in rows)
    return f"“{start}” and “{end}”" if rows and all(fit) else ""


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


def are_reference_tags(names: Sequence[str]) -> bool:
    """Whether the headings are the tags of RIS or Web of Science, such as AU, TI and AB."""
    tags = {name.upper() for name in names if _REFERENCE_TAG.fullmatch(name.upper())}
    return 2 * len(tags) > len(names) and len(tags & {"TI", "T1", "AB", "N2", "AU", "A1"}) > 1


def _text_column(names: Sequence[str], sample: Sequence[dict[str, Any]]) -> tuple[str, bool]:
    """Its name, or none if that is in doubt; and whether it is a guess among several."""
    if found := named(names, SURE_TEXT_NAMES):
        return found, False
    texts = {name: [row[name] for row in sample if isinstance(row.get(name), str)] for name in names}
    if are_reference_tags(names):
        return named([name for name in names if any(texts[name])], ("ab", "n2", "ti", "t1")), False
    nested = sum(_words_in(value) for row in sample for value in row.values() if isinstance(value, dict | list))
    has_lists = any(isinstance(value, dict | list) for row in sample for value in row.values())
    if len(names) == 1 and not nested and not (has_lists and _NOT_TEXT.search(plain_name(names[0]))):
        return names[0], False
    lettered = [name for name in names if not all(_NO_WORDS.fullmatch(text) for text in texts[name])]
    words = {name: sum(map(_words_in, texts[name])) for name in names}
    prose = [name for name in lettered if _may_be_text(name, texts[name])]
    # "Document" may head a column of file names, so a heading counts only for a column with real words.
    most = max((words[name] for name in prose), default=0)
    likely = [name for name in prose if words[name] * 2 >= most]
    hinted = [name for name in likely if not set(plain_name(name).split()).isdisjoint(TEXT_NAMES)]
    likely = [name for name in likely if name != named(names, ID_NAMES)]
    if found := named(likely, TEXT_NAMES) or (hinted[0] if len(hinted) == 1 else ""):
        return found, False
    # A column is not the text merely because nothing else could be.
    others = [nested, *(words[name] for name in lettered if name not in prose)]
    if len(likely) != 1 or most < max(others):
        return "", False
    return likely[0], len(lettered) > 1 or bool(nested)


def _may_be_text(name: str, cells: list[str]) -> bool:
    heading = plain_name(name)
    if _NOT_TEXT.search(heading) and _WRITTEN.isdisjoint(heading.split()) and "?" not in name:
        return False
    return 2 * sum(bool(_NO_PROSE.match(cell)) for cell in cells) <= sum(map(bool, cells))


def _words_in(value: Any, depth: int = 0) -> int:
    """Inside a list or an object, only those of longer texts count, and so not the labels of spans."""
    if isinstance(value, str):
        count = max(len(value.split()), len(_IDEOGRAPH.findall(value)) // 2)
        return count if not depth or count > 3 else 0
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(_words_in(one, depth + 1) for one in inner) if depth < 4 else 0


def _id_column(names: Sequence[str], sample: Sequence[dict[str, Any]], headings: Sequence[str]) -> str:
    if are_reference_tags(headings):  # Web of Science has keywords under ID
        tags = ("ut", "pm") if named(names, ("ut", "pt")) else ("an", "id")
        return named([name for name in names if any(row.get(name) for row in sample)], tags)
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
