"""Relations and categories in the native file, and how they are told from other people's fields of those names."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from annotator.errors import InputError
from annotator.formats.parts.span_records import native_spans
from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.relations import Link
from annotator.text.annotations import Category
from annotator.text.span import Span


class Adapted(NamedTuple):
    """Another tool's record with the native field names, and what was taken out of it."""

    record: dict[str, Any]
    links: Sequence[Link] = ()  # an end is a place in the record's "spans"
    categories: Sequence[str] = ()


class Origin(Struct, frozen=True, omit_defaults=True):
    """What suggested a category. It stands apart, so that a line's categories are always plain names."""

    source: str = ""
    entry: str = ""
    reason: str = ""
    score: float | None = None


class _Relations(Struct):
    """So that a fault is named with its field."""

    relations: list[Link]


def popped_links(record: dict[str, Any], spans: int, file: InputFile, where: str) -> list[Link]:
    """Takes the relations out of a record with that many spans, unless its field of that name is something else."""
    if not _are_relations(given := record.get("relations")):
        message = "Lists under “relations” kept as metadata, because their items have no label, head and tail"
        file.note(message, where, isinstance(given, list))
        return []
    links = msgspec.convert({"relations": record.pop("relations")}, _Relations, strict=False).relations
    check_ends(links, spans)
    return links


def on_first_labels(links: Sequence[Link], spans: list[Any]) -> list[Link]:
    """For the spans as `native_spans` gives them: one with several labels becomes several, and the first is the end."""
    starts = [0, *accumulate(len(native_spans([span])) for span in spans)]
    places = {place: start if start < after else None for place, (start, after) in enumerate(pairwise(starts))}
    return [link.with_ends(places) for link in links]


def _are_relations(value: Any) -> bool:
    """Whether a field's value is meant as native relations, so that a fault in it is an error."""
    return isinstance(value, list) and (not value or any(map(_is_relation, value)))


def _is_relation(given: Any) -> bool:
    if not isinstance(given, dict) or "child" in given:
        return False
    ends = [given[end] for end in ("head", "tail") if end in given]
    if not ends or any(isinstance(end, dict) for end in ends):
        return False
    return "label" in given or (given.keys() <= {"head", "tail"})


def check_ends(links: Sequence[Link], spans: int) -> None:
    """Refuses a relation that does not join two of the record's spans, or two concepts."""
    for number, link in enumerate(links, 1):
        head, tail = link.head, link.tail
        if isinstance(head, int) and isinstance(tail, int):
            if not (0 <= head < spans and 0 <= tail < spans):
                has = f"its spans are numbered from 0 to {spans - 1}" if spans else "it has no spans"
                raise InputError(f"relation {number} leads from span {head} to span {tail}, but {has}.")
        elif not (isinstance(head, str) and isinstance(tail, str) and head and tail):
            raise InputError(
                f"the head and tail of relation {number} must be two indexes in “spans”, or two concept ids."
            )


def check_concepts(links: Sequence[Link], spans: Sequence[Span]) -> None:
    """Refuses indexes in quote marks, which would pass for concept ids."""
    if not any(isinstance(link.head, str) and link.head.isdecimal() for link in links):
        return
    indexes = set(map(str, range(len(spans)))).difference(*(span.concepts for span in spans))
    for number, link in enumerate(links, 1):
        if link.head in indexes and link.tail in indexes:
            raise InputError(f"write the head and tail of relation {number} without quote marks, if they are indexes.")


def are_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def origins_of(categories: Iterable[Category]) -> dict[str, Origin]:
    return {one.label: Origin(one.source, one.entry, one.reason, one.score) for one in categories if one != one.bare()}


def with_origins(names: Iterable[str], origins: dict[str, Origin]) -> list[Category]:
    """The reverse of `origins_of`."""
    return [Category(name, *astuple(origins[name])) if name in origins else Category(name) for name in names]
