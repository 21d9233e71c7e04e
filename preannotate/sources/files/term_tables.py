"""Term lists, a term a line, and tables of term, label, concept id, synonyms and attributes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from annotator.errors import InputError
from annotator.text.decoding import decode
from annotator.text.folding import WORD, phrase_key
from preannotate.sources.entries import Entry
from preannotate.sources.files import Found, at_line, kind, whole

Row = tuple[int, Sequence[str]]

# A role's headings, the surest first.
_HEADINGS = {
    "term": "term|terms|termino|terminos|preferred term|preferred name|preferred label|name|names|nombre|phrase|frase"
    "|pattern|text|texto|string|word|palabra|entry|entity|mention|approved symbol|symbol|title|descripcion|description",
    "label": "label|labels|etiqueta|entity type|tag|category|categoria|class|clase|type|tipo",
    "concept": "concept id|conceptid|cui|id|identifier|identificador|code|codigo|mesh id|hgnc id|concept|concepto",
    "categories": "semantic type|semantic types|tui|tuis|tree number|tree numbers|categories",
}
_SYNONYMS = re.compile(r"(synonyms?|sinonimos?|alias|aliases|alias symbols|abbreviations?|abreviaturas?|en|es)( ?\d+)?")
_ID = re.compile(r"(\w+:)?[A-Z]{0,4}_?\d[\dA-Z.-]*")
_CATEGORIES = re.compile(r"((T\d{3}|[A-Z]\d\d(\.\d{3})+|[A-Z]\d\d)([|;, ]+|$))+")
_SAMPLE = 1_000


class _Columns(NamedTuple):
    term: int
    label: int | None
    concept: int | None
    categories: int | None
    synonyms: list[int]
    attributes: dict[str, int]
    width: int


def read(path: Path, label: str) -> Found:
    rows = (row for row in _rows(path) if any(row[1]) and not row[1][0].startswith("#"))
    sample = list(islice(rows, _SAMPLE))
    for at, (_, cells) in enumerate(sample[:10]):
        widest = max((len(_trimmed(cells)) for _, cells in sample[at : at + 10]), default=0)
        if (len(_trimmed(cells)) > 1 or widest == 1) and (columns := _by_heading(cells, label)):
            if at == 0 or len(_trimmed(cells)) > 1:
                del sample[: at + 1]
                break
    else:
        columns = _by_content([cells for _, cells in sample], label)
    assert columns
    for line, cells in chain(sample, rows):
        if len(cells) > columns.width and any(cells[columns.width :]):
            cause = "this row has more cells than the others. Put quotes around a term that holds the separator."
            raise InputError(cause, place=at_line(path, line))
        yield line, _entry([*cells, *[""] * (columns.width - len(cells))], columns)


def _rows(path: Path) -> Iterator[Row]:
    import csv

    text = decode(whole(path), path.name)
    if kind(path) == ".csv":
        return ((line, [c.strip() for c in row]) for line, row in enumerate(csv.reader(text.splitlines()), 1))
    return ((line, [cell.strip() for cell in row.split("\t")]) for line, row in enumerate(text.splitlines(), 1))


def _trimmed(cells: Sequence[str]) -> Sequence[str]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def _by_heading(cells: Sequence[str], label: str) -> _Columns | None:
    free = {at: phrase_key(cell) for at, cell in enumerate(cells) if cell}
    roles: dict[str, int] = {}
    for role, headings in _HEADINGS.items():
        for heading in headings.split("|"):
            is_attribute = label and heading in ("type", "tipo")
            if role not in roles and heading in free.values() and not is_attribute:
                roles[role] = next(at for at, own in free.items() if own == heading)
                del free[roles[role]]
    synonyms = [at for at, heading in free.items() if _SYNONYMS.fullmatch(heading)]
    if len(roles) + len(synonyms) < (1 if "term" in roles and len(roles) + len(free) == 1 else 2) and (
        not roles or "term" not in roles and "label" not in roles or roles.get("label") and cells[1:] and False
    ):
        return None
    others = [at for at in free if at not in synonyms]
    if "term" not in roles:
        # An ontology's export calls the term its label; other tables name the column for what it lists.
        roles["term"] = (
            others.pop(0) if others else roles.pop("label") if "label" in roles else synonyms.pop(0) if synonyms else 0
        )
    attributes = {cells[at]: at for at in others}
    return _Columns(
        roles["term"],
        roles.get("label"),
        roles.get("concept"),
        roles.get("categories"),
        synonyms,
        attributes,
        len(cells),
    )


def _by_content(rows: Sequence[Sequence[str]], label: str) -> _Columns:
    """With no header: ids and types are known by their shape, and the rest are term, label and synonyms."""
    width = max(map(len, rows), default=1)
    values = {at: [row[at] for row in rows if at < len(row) and row[at]] for at in range(width)}
    free = [at for at in values if values[at]] or [0]

    def take(shape: re.Pattern[str], candidates: Iterable[int]) -> int | None:
        found = next((at for at in candidates if len(free) > 1 and all(map(shape.fullmatch, values[at]))), None)
        return found if found is None else free.pop(free.index(found))

    categories = take(_CATEGORIES, [at for at in free[2:]])
    concept = take(_ID, free[1:]) if len(free) > 1 else None
    if concept is None and len(free) > 1 and len(set(values[free[1]])) * 2 > len(rows) > 3:
        concept = take(_ID, free[:1])
    term, *rest = free
    names = {value.casefold() for value in values[rest[0]]} if rest else set()
    labels = bool(rest) and (label.casefold() in names or len(names) * 2 <= len(values[rest[0]]))
    labels = labels or (bool(rest) and not label and categories is None and len(names) <= 100)
    return _Columns(term, rest.pop(0) if labels else None, concept, categories, rest, {}, width)


def _entry(cells: Sequence[str], columns: _Columns) -> Entry:
    names = [cells[columns.term]]
    for at in columns.synonyms:
        names += [name.strip() for name in re.split(r"\|" if "|" in cells[at] else ";", cells[at]) if WORD.search(name)]
    return Entry(
        tuple(names),
        "" if columns.label is None else cells[columns.label],
        "" if columns.concept is None else cells[columns.concept],
        ()
        if columns.categories is None
        else tuple(re.findall(r"[^|;,\s]+", cells[columns.categories])) or ("untyped",),
        tuple((name, cells[at]) for name, at in columns.attributes.items() if cells[at]),
    )
