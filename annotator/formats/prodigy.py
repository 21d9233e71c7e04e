"""Prodigy's JSON Lines."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from annotator.formats import jsonl
from annotator.formats.notices import RELATIONS, Notices
from annotator.formats.parts.extras import extras_of
from annotator.formats.parts.json_records import write_lines
from annotator.formats.reading.inputs import InputFile
from annotator.formats.writing.tokens import on_tokens, tokens_of
from annotator.text.document import Document

INTERFACE_FIELDS = ("tokens", "options", "answer", "config", "relations")


def read(file: InputFile) -> Iterator[Document]:
    def as_native(task: dict[str, Any], where: str) -> dict[str, Any] | None:
        if task.get("answer") in ("reject", "ignore"):
            file.note("Tasks left out because they were rejected or ignored", where)
            return None
        if isinstance(task.get("relations"), list):
            file.note(RELATIONS, where, len(task["relations"]))
        record = {name: value for name, value in task.items() if name not in INTERFACE_FIELDS and name[:1] != "_"}
        if isinstance(spans := task.get("spans"), list) and all(isinstance(span, dict) for span in spans):
            record["spans"] = [
                {"concept": span.get("kb_id")} | span for span in spans if span.get("answer") != "reject"
            ]
            file.note("Spans left out because they were rejected", where, len(spans) - len(record["spans"]))
        # The input hash is the same in every annotator's copy of a text.
        annotator = task.get("_annotator_id") or task.get("_session_id")
        return {"id": task.get("_input_hash"), "annotator": annotator} | record

    return jsonl.read_records(file, as_native)


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices) -> None:
    write_lines((_task(document, notices) for document in documents), out)


def _task(document: Document, notices: Notices) -> dict[str, Any]:
    text, tokens = document.text, tokens_of(document)
    spans = [
        {"start": tokens[first][0], "end": tokens[after - 1][1], "token_start": first, "token_end": after - 1}
        | {"label": span.label}
        | ({"kb_id": span.concept} if span.concept else {})
        for span, first, after in on_tokens(document, tokens, notices)
    ]
    words = [
        {"text": text[start:end], "start": start, "end": end, "id": index, "ws": text[end : end + 1].isspace()}
        for index, (start, end) in enumerate(tokens)
    ]
    task = {
        "answer": "accept",
        "id": document.id,
        "text": text,
        "meta": extras_of(document),
        "spans": spans,
        "tokens": words,
    }
    return task | {"_annotator_id": document.annotator} if document.annotator else task
