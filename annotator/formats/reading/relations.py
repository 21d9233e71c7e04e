"""Ties a file's relations to its spans, which checking may move or leave out."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from annotator.formats.notices import Notices
from annotator.formats.reading.checking import Quoted, checked_spans, recounted
from annotator.formats.reading.inputs import InputFile
from annotator.text.annotations import Annotations, Category, End, Relation, distinct


class Link(NamedTuple):
    """A relation as a file gives it. An end is a place among the file's spans, a concept id, or None if unknown."""

    label: str
    head: int | str | None
    tail: int | str | None
    origin: dict[str, Any] = {}  # its source, entry, reason and score


def checked_annotations(
    file: InputFile,
    where: str,
    document_id: str,
    text: str,
    quoted: Sequence[Quoted],
    links: Sequence[Link] = (),
    categories: Iterable[Category] = (),
) -> Annotations:
    """`checked_spans`, with the relations whose ends are among them, and the categories."""
    spans = checked_spans(file, where, document_id, text, quoted)
    named = distinct(one for one in categories if one.label.strip()) if categories else ()
    if not links:
        return Annotations(spans, (), named)
    kept = {span.key for span in spans}
    placed = [span.key for span, _ in recounted(file.replace(notices=Notices()), where, text, quoted)]
    ends: dict[Any, End] = {place: key for place, key in enumerate(placed) if key in kept}
    relations = []
    for link in links:
        head, tail = (end if isinstance(end, str) else ends.get(end) for end in (link.head, link.tail))
        if not link.label.strip():
            file.note("Relations left out because they have no label", where)
        elif not head or not tail:
            file.note("Relations left out because a span at their end is missing", where)
        elif isinstance(head, str) != isinstance(tail, str):
            file.note("Relations left out because they join a span to a concept", where)
        else:
            relations.append(Relation(link.label, head, tail, **link.origin))
    different = distinct(relations)
    file.note("Relations given twice, and kept once", where, len(relations) - len(different))
    return Annotations(spans, different, named)
