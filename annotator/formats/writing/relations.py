"""A document's relations, with their ends as a file names them."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from annotator.formats.notices import Notices
from annotator.formats.reading.relations import Link
from annotator.formats.writing.losses import WITH_THEIR_SPANS
from annotator.text.annotations import End
from annotator.text.document import Document
from annotator.text.span import SpanKey

T = TypeVar("T")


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


def written_links(document: Document, written: Mapping[SpanKey, T], notices: Notices) -> Iterator[tuple[str, T, T]]:
    """The label and ends of each relation between spans, given what was written for each span."""
    for relation in document.relations:
        head, tail = relation.ends
        if isinstance(head, str) or isinstance(tail, str):
            continue
        if head in written and tail in written:
            yield relation.label, written[head], written[tail]
        else:
            notices.add(WITH_THEIR_SPANS, f"document {document.id}")
