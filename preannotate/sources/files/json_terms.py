"""Terms in JSON: a list of terms or of objects with a term, or one object that lists each label's terms."""

from collections.abc import Iterator
from typing import Any

import msgspec

from annotator.formats.parts import json_records
from preannotate.sources.entries import Entry
from preannotate.sources.files.given import Given


class _Term(msgspec.Struct):
    term: str
    label: str = ""
    id: str | int = ""
    synonyms: tuple[str, ...] = ()


def recognises(given: Given) -> bool:
    return given.file.suffix in (".jsonl", ".json")


def read(given: Given) -> Iterator[tuple[int, Entry]]:
    file = given.file
    unit, records = json_records.records(file)
    for number, record in records:
        try:
            yield from ((number if unit == "line" else 0, entry) for entry in _entries(record))
        except msgspec.ValidationError as error:
            shapes = '{"label": "Drug", "pattern": "aspirin"}, {"term": "aspirin"} or {"Drug": ["aspirin"]}'
            raise file.error(
                f"this is not a spaCy pattern or a term ({error}). Write {shapes}.", f"{unit} {number}"
            ) from None


def _entries(record: Any) -> list[Entry]:
    if isinstance(record, str):
        return [Entry((record.strip(),))]
    if isinstance(record, dict) and "term" in record:
        one = msgspec.convert(record, _Term)
        return [Entry((one.term.strip(), *one.synonyms), one.label, str(one.id))]
    by_label = msgspec.convert(record, dict[str, list[str]])
    return [Entry((term.strip(),), label) for label, terms in by_label.items() for term in terms]
