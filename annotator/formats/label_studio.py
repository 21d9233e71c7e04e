"""Label Studio's JSON, full or JSON-MIN. Its editor counts code points; where a file counts otherwise, quotes tell."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.notices import RELATIONS, Notices
from annotator.formats.parts import json_records
from annotator.formats.parts.extras import KEY, extras_of, with_extras
from annotator.formats.parts.json_records import scalar_text
from annotator.formats.reading.checking import Quoted, checked_spans
from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.columns import SAMPLE_ROWS, Columns, choose_columns
from annotator.text.document import Document
from annotator.text.span import Span

MIN_FIELDS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


class Result(Struct):
    id: Any = None
    type: str = ""
    from_name: str = ""
    value: dict[str, Any] = {}
    meta: dict[str, Any] | None = None


class Work(Struct):
    result: list[Result] = []
    completed_by: Any = None
    was_cancelled: bool = False
    model_version: str | None = None


class Task(Struct):
    data: dict[str, Any]
    id: Any = None
    annotations: list[Work] = []
    completions: list[Work] = []  # as versions before 1.0 call them
    predictions: list[Work | int] = []


class Region(Struct):
    start: int
    end: int
    labels: list[str] = []
    text: str | None = None


def _task(record: Any) -> Task:
    if not isinstance(record, dict) or isinstance(record.get("data"), dict):
        return msgspec.convert(record, Task)
    regions = {
        name: value
        for name, value in record.items()
        if isinstance(value, list) and value and all(isinstance(each, dict) for each in value)
    }
    work = Work([Result(value=value) for values in regions.values() for value in values], record.get("annotator"))
    data = {name: value for name, value in record.items() if name not in regions and name not in MIN_FIELDS}
    return Task(data, record.get("id"), [work])


def columns(file: InputFile) -> Columns:
    records = islice(json_records.records(file.replace(notices=Notices()))[1], SAMPLE_ROWS)
    sample = [
        record["data"] if isinstance(record.get("data"), dict) else _task(record).data
        for _, record in records
        if isinstance(record, dict)
    ]
    return choose_columns(json_records.plain_fields(sample), sample, file.options)


def has_only_numbers(file: InputFile) -> bool:
    """Whether the documents have no ids but their tasks' numbers.

    A task's own id is its number in one installation, where another person's copy of the text has another.
    """
    return not columns(file).id and f'"{KEY}"' not in file.head()  # our own exports keep the id in the metadata


def read(file: InputFile) -> Iterator[Document]:
    chosen, begun = columns(file), set()

    def build(record: Any, where: str) -> Iterator[Document]:
        chosen.require_text()
        task = _task(record)
        meta = dict(task.data)
        if not isinstance(text := meta.pop(chosen.text, None), str):
            raise InputError(f"the field “{chosen.text}” holds no text.")
        identifier = scalar_text(
            next((one for one in (meta.pop(chosen.id, None), task.id) if one not in (None, "")), "")
        )
        if isinstance(meta.get("meta"), dict):
            meta = meta.pop("meta") | meta
        for work in _works(task, file, where):
            quoted, choices = _results(work, text, file, where)
            spans = checked_spans(file, where, identifier, text, quoted)
            person = work.completed_by
            annotator = scalar_text(
                (person.get("email") or person.get("id") if isinstance(person, dict) else person) or ""
            )
            document = with_extras(Document(identifier, text, spans, annotator=annotator), meta | choices)
            # An annotator that came in the task's data made only its first annotation.
            yield document.replace(annotator=annotator) if annotator and str(task.id) in begun else document
            if task.id is not None and document.annotator != annotator:
                begun.add(str(task.id))

    unit, records = json_records.records(file)
    return file.documents(records, build, unit)


def _works(task: Task, file: InputFile, where: str) -> list[Work]:
    """People's annotations or, where there is none, the last prediction."""
    given = task.annotations + task.completions
    done = [work for work in given if not work.was_cancelled]
    file.note("Annotations left out because the task was skipped", where, len(given) - len(done))
    predictions = [work for work in task.predictions if isinstance(work, Work)]
    used = [] if done else predictions[-1:]
    file.note(
        "Predictions left out, since the task has an annotation or a later one", where, len(predictions) - len(used)
    )
    if not done and not used:
        file.note("Predictions left out, since the file gives only their numbers", where, len(task.predictions))
    return done or used or [Work()]


def _results(work: Work, text: str, file: InputFile, where: str) -> tuple[list[Quoted], dict[str, str]]:
    """The spans, and the choices made on the whole document. A choice on one region becomes its attribute."""
    answers: dict[str, dict[str, str]] = {}
    regions = []
    for result in work.result:
        answer = result.value.get("choices") or result.value.get("text")
        if "labels" in result.value and "start" in result.value:
            regions.append(result)
        elif isinstance(answer, list):
            owner = str(result.id) if "start" in result.value else ""
            answers.setdefault(owner, {})[result.from_name] = "|".join(map(scalar_text, answer))
        elif result.type == "relation":
            file.note(RELATIONS, where)
        else:
            file.note("Results left out because they are not labels on plain text", where)
    quoted: list[Quoted] = []
    for result in regions:
        region = msgspec.convert(result.value, Region, strict=False)
        note = (result.meta or {}).get("text")
        span = Span(region.start, region.end, "", (), answers.get(str(result.id), {}), source=work.model_version or "")
        span = span.replace(concept="|".join(map(scalar_text, note))) if isinstance(note, list) else span
        # Its editor shows a line break in a quote as a backslash and an n.
        quote = region.text.replace("\\n", "\n") if region.text and "\\n" not in text else region.text
        quoted.extend((span.replace(label=label), quote) for label in region.labels or [""])
    return quoted, answers.get("", {})


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices) -> None:
    json_records.write_list(map(_written, documents), out)


def _written(document: Document) -> dict[str, Any]:
    results = [
        {"id": f"s{number}", "from_name": "label", "to_name": "text", "type": "labels"}
        | {"value": {"start": span.start, "end": span.end, "text": span.quote(document.text), "labels": [span.label]}}
        | ({"meta": {"text": [span.concept]}} if span.concept else {})
        for number, span in enumerate(document.spans, 1)
    ]
    # Label Studio refuses annotations by people it does not know, and in JSON-MIN its own id replaces the data's.
    data = {"text": document.text, "id": document.id, "meta": extras_of(document, "id", "annotator")}
    suggested = not document.annotator and all(span.source for span in document.spans)
    return {"data": data, "predictions" if suggested else "annotations": [{"result": results}]}
