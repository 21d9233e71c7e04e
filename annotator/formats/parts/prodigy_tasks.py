"""The relations and categories of Prodigy's tasks. https://prodi.gy/docs/api-interfaces"""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.parts import json_records
from annotator.formats.parts.json_records import any_text
from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.relations import Link
from annotator.text.label import Group, Label

Task = dict[str, Any]


class End(Struct, frozen=True):
    start: int | None = None
    end: int | None = None
    label: str | None = None  # none for a word that is no span


class Relation(Struct):
    label: str | None = None
    head: int | None = None  # the last token of the span
    child: int | None = None
    head_span: End | None = None
    child_span: End | None = None


class Option(Struct):
    id: str | int | float
    text: str | None = None


def annotator_of(task: Task) -> Any:
    return task.get("_annotator_id") or task.get("_session_id")


def links_in(task: Task, spans: list[dict[str, Any]]) -> list[Link]:
    """The task's relations, with each end's place among these spans."""
    if not task.get("relations"):
        return []
    places: dict[End | int | None, int] = {}
    for place, span in enumerate(spans):
        end = msgspec.convert(span, End, strict=False)
        places.setdefault(end, place)
        places.setdefault(End(end.start, end.end), place)
        if isinstance(last := span.get("token_end"), int):
            places.setdefault(last, place)

    def place_of(end: End | None, token: int | None) -> int | None:
        return places.get(end, places.get(End(end.start, end.end))) if end else places.get(token)

    return [
        Link(one.label or "", place_of(one.head_span, one.head), place_of(one.child_span, one.child))
        for one in msgspec.convert(task["relations"], list[Relation], strict=False)
    ]


def popped_choices(task: Task, record: dict[str, Any], file: InputFile, where: str) -> list[str]:
    """Takes the accepted options out of the task's record, as names of categories."""
    if not isinstance(accepted := task.get("accept"), list):
        return []
    options = msgspec.convert(task.get("options") or [], list[Option])
    spans = task.get("spans")
    is_on_a_span = task.get("_view_id") == "choice" and isinstance(spans, list) and len(spans) == 1
    if is_on_a_span and any(option.text is None for option in options):  # as in entity linking
        file.note("Choices kept as the metadata “accept”, since they are about one span", where, len(accepted))
        return []
    names = {any_text(one.id): one.id if isinstance(one.id, str) else one.text or any_text(one.id) for one in options}
    is_single = isinstance(config := task.get("config"), dict) and config.get("choice_style") == "single"
    for name in names.values():
        if name.strip() and ("category", name) not in file.notices.labels:
            file.notices.declare(Label(name, kind="category", group=Group("Choice", True) if is_single else Group()))
    return [names.get(choice, choice) for choice in map(any_text, record.pop("accept"))]


def is_yes_or_no(task: Task) -> bool:
    """Whether the task asks if its text has one category. A text then has a task for each that was asked."""
    is_asked = (
        isinstance(task.get("label"), str) and task.get("answer") in ("accept", "reject") and "accept" not in task
    )
    view = task.get("_view_id")
    return is_asked and (view == "classification" or (view is None and "spans" not in task))


def whose_text(task: Task) -> int:
    return hash(tuple(map(any_text, (task.get("id"), task.get("text"), task.get("_input_hash"), annotator_of(task)))))


def accepted_labels(file: InputFile) -> dict[int, list[str]]:
    """The categories that were answered with yes, by `whose_text`, from a quiet reading of the whole file."""
    accepted: dict[int, list[str]] = {}
    with suppress(InputError):  # the reading itself will report it
        for _, task in json_records.records(file.replace(notices=Notices()))[1]:
            if isinstance(task, dict) and is_yes_or_no(task):
                labels = accepted.setdefault(whose_text(task), [])
                labels += [task["label"]] if task["answer"] == "accept" else []
    return accepted
