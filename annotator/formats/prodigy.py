"""Prodigy's JSON Lines."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import BinaryIO

from annotator.formats import jsonl
from annotator.formats.notices import Notices
from annotator.formats.parts.extras import extras_of
from annotator.formats.parts.json_records import write_lines
from annotator.formats.parts.layer_records import Adapted
from annotator.formats.parts.prodigy_tasks import (
    Task,
    accepted_labels,
    annotator_of,
    is_yes_or_no,
    links_in,
    popped_choices,
    whose_text,
)
from annotator.formats.reading.inputs import InputFile
from annotator.formats.writing.relations import written_links
from annotator.formats.writing.tokens import on_tokens, tokens_of
from annotator.text.document import Document
from annotator.text.scheme import Scheme

INTERFACE_FIELDS = ("tokens", "options", "answer", "config", "relations")


def read(file: InputFile) -> Iterator[Document]:
    accepted = cache(lambda: accepted_labels(file))

    def as_native(task: Task, where: str) -> Adapted | None:
        is_question = is_yes_or_no(task)
        if task.get("answer") == "ignore" or (task.get("answer") == "reject" and not is_question):
            file.note("Tasks left out because they were rejected or ignored", where)
            return None
        record = {name: value for name, value in task.items() if name not in INTERFACE_FIELDS and name[:1] != "_"}
        categories = popped_choices(task, record, file, where)
        if is_question:
            del record["label"]
            if (labels := accepted().pop(whose_text(task), None)) is None:
                file.note("Questions on the text of an earlier one, whose document has the answers to all", where)
                return None
            categories += labels
        kept: list[Task] = []
        if isinstance(spans := task.get("spans") or [], list) and all(isinstance(span, dict) for span in spans):
            kept = [span for span in spans if "reject" not in (span.get("answer"), task.get("answer"))]
            file.note("Spans left out because they were rejected", where, len(spans) - len(kept))
            record["spans"] = [{"concept": span.get("kb_id")} | span for span in kept]
        # The input hash is the same in every annotator's copy of a text.
        record = {"id": task.get("_input_hash"), "annotator": annotator_of(task)} | record
        return Adapted(record, links_in(task, kept), categories)

    return jsonl.read_records(file, as_native)


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices, scheme: Scheme) -> None:
    options = [{"id": label.name, "text": label.name} for label in scheme.of_kind["category"]]
    write_lines((_task(document, options, notices) for document in documents), out)


def _task(document: Document, options: list[dict[str, str]], notices: Notices) -> Task:
    text, tokens = document.text, tokens_of(document)
    placed = list(on_tokens(document, tokens, notices))
    spans = [
        {"start": tokens[first][0], "end": tokens[after - 1][1], "token_start": first, "token_end": after - 1}
        | {"label": span.label}
        | ({"kb_id": span.concept} if span.concept else {})
        for span, first, after in placed
    ]
    words = [
        {"text": text[start:end], "start": start, "end": end, "id": index, "ws": text[end : end + 1].isspace()}
        for index, (start, end) in enumerate(tokens)
    ]
    task: Task = {
        "answer": "accept",
        "id": document.id,
        "text": text,
        "meta": extras_of(document),
        "spans": spans,
        "tokens": words,
    }
    if document.relations:
        written = {span.key: record for (span, _, _), record in zip(placed, spans, strict=True)}
        task["relations"] = [
            {
                "head": head["token_end"],
                "child": tail["token_end"],
                "head_span": head,
                "child_span": tail,
                "label": label,
            }
            for label, head, tail in written_links(document, written, notices)
        ]
    if options:
        task |= {"options": options, "accept": [category.label for category in document.categories]}
    return task | {"_annotator_id": document.annotator} if document.annotator else task
