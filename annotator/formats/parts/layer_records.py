"""Relations and categories in the native file, and how they are told from other people's fields of those names."""

from collections.abc import Sequence
from typing import Any

from annotator.errors import InputError
from annotator.formats.reading.relations import Link
from annotator.text.annotations import Category, End
from annotator.text.document import Document


def are_relations(value: Any) -> bool:
    """Whether a field's value is meant as native relations, so that a fault in it is an error."""
    return isinstance(value, list) and (not value or any(map(_is_relation, value)))


def _is_relation(given: Any) -> bool:
    if not isinstance(given, dict) or "child" in given:
        return False
    ends = [given[end] for end in ("head", "tail") if end in given]
    if not ends or any(isinstance(end, dict) for end in ends):
        return False
    return "label" in given or (given.keys() <= {"head", "tail"})


def are_categories(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(one, str)
        or (isinstance(one, dict) and "label" in one and one.keys() <= {*Category.__struct_fields__})
        for one in value
    )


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


def links_of(document: Document) -> list[Link]:
    """Its relations, with a span at an end given by its place among the document's spans."""
    if not document.relations:
        return []
    places: dict[End, int] = {span.key: place for place, span in enumerate(document.spans)}
    return [
        Link(
            one.label,
            one.head if isinstance(one.head, str) else places[one.head],
            one.tail if isinstance(one.tail, str) else places[one.tail],
            one.source,
            one.entry,
            one.reason,
            one.score,
        )
        for one in document.relations
    ]


def written_categories(document: Document) -> list[str | Category]:
    """A category is its name, unless it has more to say."""
    return [one.label if one == one.bare() else one for one in document.categories]
