"""A table with a span a row, for spreadsheets. A document without spans has a row too."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from annotator.errors import InputError
from annotator.formats.parts.category_cells import categories_in, cell_of
from annotator.formats.parts.extras import extras_of, with_extras
from annotator.formats.reading.checking import Quoted, checked_spans
from annotator.formats.reading.inputs import InputFile, whole_number
from annotator.formats.tables.columns import Columns, named
from annotator.formats.tables.rows import from_text_cell
from annotator.text.annotations import distinct
from annotator.text.document import Document
from annotator.text.scheme import Scheme
from annotator.text.span import Span

HEADER = (
    *("id", "annotator", "label", "quote", "start", "end", "fragments", "attributes", "concept"),
    *("source", "entry", "reason", "score", "text", "meta"),
)
CATEGORIES = "categories"  # a last column, where the scheme has any
NAMES = {
    "start": ("start", "begin", "start offset", "start char", "inicio"),
    "end": ("end", "end offset", "end char", "fin"),
    "label": ("label", "etiqueta", "entity type", "entity label"),
    "quote": ("quote", "mention", "span", "span text", "entity text", "cita", "mencion"),
    "annotator": ("annotator", "anotador"),
}
REPEATED_CHARACTERS = 5000  # a longer text stands only in its document's first row
Record = tuple[int, dict[str, str]]


def has_spans(names: Sequence[str]) -> bool:
    return all(named(names, NAMES[field]) for field in ("start", "end", "label"))


def own_columns(columns: Columns) -> dict[str, str]:
    """The table's heading for each field of ours, or an empty one."""
    column = {field: named(columns.names, NAMES.get(field, [field])) for field in HEADER}
    if all(column.values()):  # in someone else's table, "categories" is metadata
        column[CATEGORIES] = named(columns.names, [CATEGORIES])
    return column | {"id": columns.id, "text": columns.text}


def rows(documents: Iterable[Document], scheme: Scheme) -> Iterator[Sequence[Any]]:
    """The table to write, header first."""
    has_categories = bool(scheme.of_kind["category"])
    yield (*HEADER, CATEGORIES) if has_categories else HEADER
    for document in documents:
        text, meta = document.text, _json(extras_of(document))
        last = [cell_of(document.categories)] if has_categories else []
        if not document.spans:
            yield (document.id, document.annotator, *[""] * (len(HEADER) - 4), text, meta, *last)
        for span in document.spans:
            yield (
                *(document.id, document.annotator, span.label, span.quote(document.text), span.start, span.end),
                *(_json(span.fragments), _json(span.attributes), span.concept, span.source, span.entry, span.reason),
                *("" if span.score is None else span.score, text, meta, *last),
            )
            if len(text) > REPEATED_CHARACTERS:
                text = meta = ""


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode() if value else ""


def read(
    file: InputFile, records: Iterable[Record], first_pass: Iterable[Record], unit: str, columns: Columns
) -> Iterator[Document]:
    """Gathers the rows into documents. `first_pass` is the same records once more, for counting."""
    column = own_columns(columns)
    other = [name for name in columns.names if name not in column.values()]

    def whose(record: dict[str, str]) -> int:
        return hash((record.get(column["id"]) or record.get(column["text"]), record.get(column["annotator"]) or ""))

    def groups() -> Iterator[tuple[int, list[Any]]]:
        """People sort such a table by label, so a first pass counts each document's rows."""
        sizes = Counter(whose(record) for _, record in first_pass)
        waiting: dict[int, list[Any]] = defaultdict(list)
        for line, record in records:
            cells = {field: from_text_cell(cell) for field, name in column.items() if (cell := record.get(name))}
            group = waiting[key := whose(record)]
            group.append((line, cells, {name: record[name] for name in other if record.get(name)}))
            if len(group) == sizes[key]:
                yield group[0][0], waiting.pop(key)

    def build(group: list[Any], where: str) -> Iterator[Document]:
        first = next((cells for _, cells, _ in group if "text" in cells), group[0][1])
        identifier, text, quoted = first.get("id", ""), first.get("text", ""), []
        for line, cells, _ in group:
            try:
                if cells.get("text", text) != text:
                    raise InputError(f"the document {identifier} has another text in an earlier row.")
                if not cells.keys().isdisjoint(("start", "end", "label")):
                    quoted.append(_span(cells))
            except InputError as error:
                raise file.error(error.cause, f"{unit} {line}") from None
        spans = checked_spans(file, where, identifier, text, quoted)
        listed = {cells[CATEGORIES] for _, cells, _ in group if CATEGORIES in cells}
        categories = distinct(one for cell in listed for one in categories_in(cell)) if listed else ()
        document = Document(identifier, text, spans, annotator=first.get("annotator", ""), categories=categories)
        yield with_extras(document, group[0][2] | _parsed(first, "meta", dict[str, Any], {}))

    return file.documents(groups(), build, unit)


def _span(cells: dict[str, str]) -> Quoted:
    span = Span(
        whole_number(cells.get("start"), "the start"),
        whole_number(cells.get("end"), "the end"),
        cells.get("label", ""),
        _parsed(cells, "fragments", tuple[tuple[int, int], ...], ()),
        _parsed(cells, "attributes", dict[str, str], {}),
        score=_parsed({"score": cells.get("score", "").replace(",", ".")}, "score", float, None),
    )
    span = span.replace(**{field: cells.get(field, "") for field in ("concept", "source", "entry", "reason")})
    return span, cells.get("quote")


def _parsed(cells: dict[str, str], field: str, kind: Any, default: Any) -> Any:
    try:
        return msgspec.json.decode(cells[field], type=kind) if cells.get(field) else default
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the cell “{field}” cannot be read: {error}.") from error
