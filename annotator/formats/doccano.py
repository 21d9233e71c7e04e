"""doccano's JSON Lines, from its sequence labelling and its relation projects."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from annotator.formats import jsonl, span_records
from annotator.formats.columns import Columns
from annotator.formats.extras import extras_of
from annotator.formats.inputs import InputFile
from annotator.formats.json_records import write_lines
from annotator.formats.notices import RELATIONS, Notices
from annotator.text.document import Document

OWN_FIELDS = {*span_records.FIELDS, *jsonl.Line.__struct_fields__, "relations", "Comments"}


def columns(file: InputFile) -> Columns:
    return jsonl.columns(file)


def read(file: InputFile) -> Iterator[Document]:
    def as_native(record: dict[str, Any], where: str) -> dict[str, Any]:
        for field, message in (("relations", RELATIONS), ("Comments", "Comments left out")):
            if isinstance(record.get(field), list):
                file.note(message, where, len(record.pop(field)))
        return record

    return jsonl.read_records(file, as_native)


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices) -> None:
    write_lines(map(_record, documents), out)


def _record(document: Document) -> dict[str, Any]:
    spans = [(span.start, span.end, span.label) for span in document.spans]
    meta = extras_of(document, "annotator")
    # doccano keeps every other field as metadata.
    return {
        "id": document.id,
        "text": document.text,
        "label": spans,
        **(meta if OWN_FIELDS.isdisjoint(meta) else {"meta": meta}),
    }
