"""doccano's JSON Lines, from its projects for spans, for relations and for categories.

Its editor counts UTF-16 units, and its spans have no quotes. Scripts write the same shape with code points, so a record
is taken to count units only if doccano or this module wrote it, or the user chose this format.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from annotator.formats import jsonl
from annotator.formats.notices import Notices
from annotator.formats.parts.extras import KEY, extras_of
from annotator.formats.parts.json_records import any_text, write_lines
from annotator.formats.parts.layer_records import Adapted, are_names
from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.span_records import FIELDS, are_spans, native_spans
from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.relations import Link
from annotator.formats.tables.columns import Columns
from annotator.formats.writing.relations import written_links
from annotator.formats.writing.survey import span_relation_labels
from annotator.text.document import Document
from annotator.text.scheme import Scheme


class Relation(Struct):
    id: Any = None
    from_id: int | str | None = None
    to_id: int | str | None = None
    type: str | int | None = None


def columns(file: InputFile) -> Columns:
    return jsonl.columns(file)


def read(file: InputFile) -> Iterator[Document]:
    return _read(file, "")


def read_as_member(file: InputFile, member: str) -> Iterator[Document]:
    """One of the files that doccano exports for a project's members.

    All of them repeat the metadata, so an annotator or categories that Forelabel left there are not this member's.
    """
    return _read(file, member)


def _read(file: InputFile, member: str) -> Iterator[Document]:
    begun: set[str] = set()

    def as_native(record: dict[str, Any], where: str) -> Adapted:
        fields = ["cats", "label"]
        if member and "Comments" in record:
            # Several people's copies of a document become several examples there, and must stay apart.
            named, identifier = _popped_annotator(record), any_text(record.get("id"))
            if named and identifier in begun:
                record["annotator"] = f"{member}/{named}"
            begun.add(identifier)
            if "relations" in record:
                fields.remove("cats")
        if file.options.format or "Comments" in record or _is_marked(record):
            record |= _in_code_points(record)
        if isinstance(record.get("Comments"), list):
            file.note("Comments left out", where, len(record.pop("Comments")))
        listing = [name for name in fields if are_names(record.get(name))]
        categories = [category for name in listing for category in record.pop(name)]
        return Adapted(record, _popped_links(record), categories)

    return jsonl.read_records(file, as_native)


def _popped_links(record: dict[str, Any]) -> list[Link]:
    """Takes doccano's relations out of a record, and makes its entities the first of its spans."""
    given = record.get("relations")
    if not (isinstance(given, list) and any(isinstance(one, dict) and "from_id" in one for one in given)):
        return []
    listed = (record.pop(name) for name in ("entities", "spans", "label") if are_spans(record.get(name)))
    record["spans"] = spans = list(chain.from_iterable(listed)) or record.get("spans", [])
    numbered = enumerate(spans if isinstance(spans, list) else ())
    places = {any_text(span["id"]): place for place, span in numbered if isinstance(span, dict) and "id" in span}
    return [
        Link("" if one.type is None else str(one.type), places.get(str(one.from_id)), places.get(str(one.to_id)))
        for one in msgspec.convert(record.pop("relations"), list[Relation], strict=False)
    ]


def _popped_annotator(record: dict[str, Any]) -> Any:
    match record:
        case {"meta": {"forelabel": dict(own)}}:
            return own.pop("annotator", "")
    return ""


def _is_marked(record: dict[str, Any]) -> bool:
    match record:
        case {"meta": {"forelabel": {"offsets": "utf-16"}}}:
            return True
    return False


def _in_code_points(record: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(text := record.get("text"), str) or (counting := utf16(text)).is_plain:
        return {}
    listed = {name: native_spans(record[name]) for name in FIELDS if are_spans(record.get(name))}
    for span in chain.from_iterable(listed.values()):
        span |= {edge: counting.to_point(span[edge]) for edge in ("start", "end") if isinstance(span.get(edge), int)}
    return listed


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices, scheme: Scheme) -> None:
    """Each kind of doccano project wants its own fields, and refuses a file unless every record has them."""
    has_relations, has_categories = bool(span_relation_labels(scheme)), bool(scheme.of_kind["category"])
    numbers = count(1)  # doccano looks a span's id up among those of many records

    def record(document: Document) -> dict[str, Any]:
        counting, meta = utf16(document.text), extras_of(document, "annotator")
        if not counting.is_plain:
            meta = meta | {KEY: (own if isinstance(own := meta.get(KEY), dict) else {}) | {"offsets": "utf-16"}}
        spans = [(span.start, span.end, span.label) for span in map(counting.written, document.spans)]
        categories = [category.label for category in document.categories]
        layers: dict[str, Any] = {"label": spans}
        if has_relations:
            ids = {span.key: next(numbers) for span in document.spans}
            entities = [
                {"id": number, "start_offset": start, "end_offset": end, "label": label}
                for number, (start, end, label) in zip(ids.values(), spans, strict=True)
            ]
            links = written_links(document, ids, notices)
            relations = [Relation(next(numbers), head, tail, label) for label, head, tail in links]
            layers = {"entities": entities, "relations": relations} | ({"cats": categories} if has_categories else {})
            message = "Categories that doccano will show as metadata, since its projects for relations have none"
            notices.add(message, f"document {document.id}", len(categories))
        elif has_categories:
            layers = {"entities": spans, "cats": categories} if scheme.span_labels else {"label": categories}
        return {"id": document.id, "text": document.text, **layers, "meta": meta}

    write_lines(map(record, documents), out)
