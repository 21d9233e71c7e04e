"""What BioC XML and BioC JSON share. https://bioc.sourceforge.net"""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.notices import RELATIONS
from annotator.formats.parts.extras import KEY, extras_of, with_extras
from annotator.formats.parts.json_records import scalar_text
from annotator.formats.reading.checking import Quoted, check_length, checked_spans, recounted, span_over
from annotator.formats.reading.inputs import InputFile
from annotator.text.document import Document
from annotator.text.span import Span

CONCEPT_INFONS = ("identifier", "Identifier", "concept_id", "MESH", "cui", "NCBI Gene", "NCBI Taxonomy")
WIDEST_GAP = 5000  # of unknown text that is filled with spaces, so that offsets stay as the file has them


class Location(Struct):
    offset: int
    length: int


class BiocAnnotation(Struct):
    id: Any = ""
    infons: dict[str, Any] = {}
    text: str | None = None
    locations: list[Location] = []


class Passage(Struct):
    """A passage, or a sentence of one, which has the same parts."""

    offset: int = 0
    infons: dict[str, Any] = {}
    text: str | None = None
    sentences: "list[Passage]" = []
    annotations: list[BiocAnnotation] = []
    relations: list[Any] = []


class Record(Struct):
    """What BioC calls a document."""

    id: str | int = ""
    infons: dict[str, Any] = {}
    passages: list[Passage] = []
    annotations: list[BiocAnnotation] = []
    relations: list[Any] = []


def documents_of(record: Record, file: InputFile) -> Iterator[Document]:
    """A record as documents: one for each annotator that its annotations name."""
    identifier = str(record.id)
    where = f"document {identifier}"
    text, quoted = _assembled(record, file, where)
    parts = [*record.passages, *(sentence for passage in record.passages for sentence in passage.sentences)]
    file.note(RELATIONS, where, len(record.relations) + sum(len(part.relations) for part in parts))
    by_annotator: dict[str, list[Quoted]] = {}
    for span, quote in quoted:
        by_annotator.setdefault(span.attributes.pop("annotator", ""), []).append((span, quote))
    for annotator, own in (by_annotator or {"": []}).items():
        spans = checked_spans(file, where, identifier, text, own)
        yield with_extras(Document(identifier, text, spans, annotator=annotator), _meta(record.infons))


def _assembled(record: Record, file: InputFile, where: str) -> tuple[str, list[Quoted]]:
    parts, length, gap = list[str](), 0, "\n"
    quoted = _spans(record.annotations, file, where)
    for passage in record.passages:
        pieces = passage.sentences if passage.sentences and not passage.text else [passage]
        for other in [passage] if pieces is passage.sentences else passage.sentences:
            quoted += _spans(other.annotations, file, where)
        for piece in pieces:
            own = [(span.shifted(-piece.offset), quote) for span, quote in _spans(piece.annotations, file, where)]
            text = piece.text or _from_quotes(own, file, where)
            missing = piece.offset - length
            if not 0 <= missing <= WIDEST_GAP:
                missing = 1 if length else 0
            parts.append((gap if length else "").ljust(missing)[:missing] + text)
            quoted += [(span.shifted(length + missing), quote) for span, quote in recounted(file, where, text, own)]
            length, gap = length + missing + len(text), " "
            check_length(length, file, where)
        # A space after a title gives the same text as PubTator does.
        gap = " " if passage.infons.get("type") == "title" and parts[-1].endswith((".", "?", "!")) else "\n"
    return "".join(parts), quoted


def _from_quotes(quoted: list[Quoted], file: InputFile, where: str) -> str:
    """Some corpora are published without their text."""
    parts, length = [], 0
    for span, quote in sorted(quoted, key=lambda pair: pair[0].start):
        if quote and not span.fragments and 0 <= span.start <= length + WIDEST_GAP:
            parts.append(" " * (span.start - length) + quote[max(0, length - span.start) :])
            check_length(length := length + len(parts[-1]), file, where)
    file.note("Passages whose text is not in the file, so that only their spans' words are shown", where, bool(parts))
    return "".join(parts)


def _spans(annotations: list[BiocAnnotation], file: InputFile, where: str) -> list[Quoted]:
    quoted: list[Quoted] = []
    for annotation in annotations:
        if not annotation.locations:
            file.note("Annotations left out because they have no offsets", where)
            continue
        infons = {key: _as_text(value) for key, value in annotation.infons.items() if value is not None}
        label = infons.pop("type", "") or next(iter(infons.values()), "")
        concept = next((infons.pop(key) for key in CONCEPT_INFONS if key in infons), "")
        pieces = [(location.offset, location.offset + location.length) for location in annotation.locations]
        attributes = {key.removeprefix(f"{KEY}:"): value for key, value in infons.items()}
        quoted.append((span_over(pieces, label, attributes=attributes, concept=concept), annotation.text or None))
    return quoted


def _as_text(value: Any) -> str:
    return msgspec.json.encode(value).decode() if isinstance(value, dict | list) else scalar_text(value)


def _meta(infons: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(infons.get(KEY), str):
        return infons
    try:
        return infons | {KEY: msgspec.json.decode(infons[KEY])}
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the infon “{KEY}” is damaged: {error}.") from error


def record_of(document: Document) -> Record:
    """A document as a record. An infon holds only text, so metadata of other kinds goes into one as JSON."""
    own = extras_of(document.replace(meta={}), "annotator").get(KEY, {})
    infons = {key: value for key, value in document.meta.items() if isinstance(value, str)}
    if others := {key: value for key, value in document.meta.items() if key not in infons}:
        own["meta"] = others
    annotations = [
        BiocAnnotation(
            str(number),
            _infons(span),
            span.quote(document.text),
            [Location(start, end - start) for start, end in span.pieces],
        )
        for number, span in enumerate(document.spans, 1)
    ]
    infons |= {KEY: _as_text(own)} if own else {}
    return Record(document.id, infons, [Passage(text=document.text, annotations=annotations)])


def _infons(span: Span) -> dict[str, str]:
    """An attribute may be called "type", which is BioC's word for the label."""
    taken = ("type", *CONCEPT_INFONS)
    attributes = {f"{KEY}:{name}" if name in taken else name: value for name, value in span.attributes.items()}
    return {"type": span.label} | ({"identifier": span.concept} if span.concept else {}) | attributes
