"""doccano's JSON Lines, from its sequence labelling and its relation projects.

Its editor counts UTF-16 units, and its spans have no quotes. Scripts write the same shape with code points, so a record
is taken to count units only if doccano or this module wrote it, or the user chose this format.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

from annotator.formats import jsonl
from annotator.formats.notices import RELATIONS, Notices
from annotator.formats.parts.extras import KEY, extras_of
from annotator.formats.parts.json_records import write_lines
from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.span_records import FIELDS, are_spans, native_spans
from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.columns import Columns
from annotator.text.document import Document


def columns(file: InputFile) -> Columns:
    return jsonl.columns(file)


def read(file: InputFile) -> Iterator[Document]:
    def as_native(record: dict[str, Any], where: str) -> dict[str, Any]:
        if file.options.format or "Comments" in record or _is_marked(record):
            record |= _in_code_points(record)
        for field, message in (("relations", RELATIONS), ("Comments", "Comments left out")):
            if isinstance(record.get(field), list):
                file.note(message, where, len(record.pop(field)))
        return record

    return jsonl.read_records(file, as_native)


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


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices) -> None:
    write_lines(map(_record, documents), out)


def _record(document: Document) -> dict[str, Any]:
    counting, meta = utf16(document.text), extras_of(document, "annotator")
    spans = [(span.start, span.end, span.label) for span in map(counting.written, document.spans)]
    if not counting.is_plain:
        meta = meta | {KEY: (own if isinstance(own := meta.get(KEY), dict) else {}) | {"offsets": "utf-16"}}
    # doccano refuses a whole file unless all of its records have the same fields.
    return {"id": document.id, "text": document.text, "label": spans, "meta": meta}
