"""Ties a file's relations to its spans, which checking may move or leave out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from annotator.formats.notices import Notices
from annotator.formats.reading.checking import Quoted, checked_spans, recounted
from annotator.formats.reading.inputs import InputFile
from annotator.text.annotations import Annotations, Category, End, Relation, distinct

UNLABELLED = "Related"  # the label of a relation that has none
END_MISSING = "Relations left out because one of their ends is missing"
EVENTS = "Events read as relations from their trigger to each argument, named by its role"
WITHOUT_DETAILS = "Relations read without their further details, since a relation has only a label"


class Link(Struct, frozen=True, omit_defaults=True, gc=False):
    """A relation as a file gives it. An end is a place among the file's spans, a concept id, or None if unknown."""

    label: str
    head: int | str | None
    tail: int | str | None
    source: str = ""
    entry: str = ""
    reason: str = ""
    score: float | None = None

    def with_ends(self, places: Mapping[Any, int | str | None]) -> "Link":
        """With each end that `places` knows replaced."""
        return structs.replace(self, head=places.get(self.head, self.head), tail=places.get(self.tail, self.tail))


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
    spans = checked_spans(file, where, document_id, text, quoted) if quoted else ()
    named = distinct(one for one in categories if one.label.strip()) if categories else ()
    if not links:
        return Annotations(spans, (), named)
    kept, given = {span.key for span in spans}, [span.key for span, _ in quoted]
    if kept != set(given):
        given = [span.key for span, _ in recounted(file.replace(notices=Notices()), where, text, quoted)]
    ends: dict[int | None, End] = {place: key for place, key in enumerate(given) if key in kept}
    relations, declared = [], file.notices.labels
    for link in links:
        head = link.head if isinstance(link.head, str) else ends.get(link.head)
        tail = link.tail if isinstance(link.tail, str) else ends.get(link.tail)
        if not head or not tail:
            file.note(END_MISSING, where)
        elif type(head) is not type(tail):
            file.note("Relations left out because they join a span to a concept", where)
        else:
            if not (label := link.label).strip():
                file.note(f"Relations without a label, now called “{UNLABELLED}”", where)
                label = UNLABELLED
            relation = Relation(label, head, tail, link.source, link.entry, link.reason, link.score)
            known = declared and declared.get(("relation", label))
            relations.append(relation.in_reading_order() if known and not known.directed else relation)
    different = distinct(relations)
    file.note("Relations given twice, and kept once", where, len(relations) - len(different))
    return Annotations(spans, different, named)
