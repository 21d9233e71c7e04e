"""What BioC XML and BioC JSON share. https://bioc.sourceforge.net"""

from collections import ChainMap
from collections.abc import Iterator
from itertools import compress, count
from typing import Any

import msgspec
from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.parts.bioc_composites import ROLE, WHOLE, folded, parts_of
from annotator.formats.parts.bioc_relations import BiocRelation, links_in, relation_of
from annotator.formats.parts.category_cells import FIELD, categories_in, cell_of
from annotator.formats.parts.extras import KEY, extras_of, with_extras
from annotator.formats.parts.json_records import any_text
from annotator.formats.parts.ncbi_ids import NUMBERED, as_mentioned, concept_from, written_concept, written_ends
from annotator.formats.reading.checking import Quoted, check_length, recounted, span_over
from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.relations import Link, checked_annotations
from annotator.formats.writing.relations import links_of
from annotator.text.concepts import agreement_key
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
    relations: list[BiocRelation] = []


class Record(Struct):
    """What BioC calls a document."""

    id: str | int = ""
    infons: dict[str, Any] = {}
    passages: list[Passage] = []
    annotations: list[BiocAnnotation] = []
    relations: list[BiocRelation] = []


def documents_of(record: Record, file: InputFile) -> Iterator[Document]:
    """A record as documents: one for each annotator that its annotations name."""
    identifier = str(record.id)
    where = f"document {identifier}"
    text, quoted, holders = _assembled(record, file, where)
    owners = [span.attributes.pop("annotator", "") for span, _ in quoted]
    links = list(_links(holders, quoted, owners, file, where))
    infons = dict(record.infons)
    categories = categories_in(infons.pop(FIELD)) if FIELD in infons else []
    for annotator in dict.fromkeys(owners + [owner for owner, _ in links if owner] or [""]):
        own = [place for place, owner in enumerate(owners) if owner == annotator]
        places = dict.fromkeys(range(len(quoted))) | {old: new for new, old in enumerate(own)} if links else {}
        theirs = [link.with_ends(places) for owner, link in links if owner in (annotator, None)]
        marked = [quoted[place] for place in own]
        theirs = as_mentioned(theirs, (span for span, _ in marked))
        annotations = checked_annotations(file, where, identifier, text, marked, theirs, categories)
        yield with_extras(Document(identifier, text, annotator=annotator).annotated(annotations), _meta(infons))


def _links(
    holders: list[Record | Passage], quoted: list[Quoted], owners: list[str], file: InputFile, where: str
) -> Iterator[tuple[str | None, Link]]:
    """Each relation with its annotator, or None for one between concepts that names nobody, and so is everyone's."""
    if not any(holder.relations for holder in holders):
        return
    numbers = count()
    local = [{str(one.id): next(numbers) for one in holder.annotations} for holder in holders]
    anywhere = {name: place for places in reversed(local) for name, place in places.items()}
    for relation in (one for holder in holders for one in holder.relations):  # an event may be another's argument
        if (trigger := relation.trigger) and str(trigger.refid) in anywhere:
            anywhere.setdefault(str(relation.id), anywhere[str(trigger.refid)])
    concepts = {agreement_key(concept) for span, _ in quoted for concept in span.concepts}
    for holder, places in zip(holders, local, strict=True):
        for relation in holder.relations:
            # Some files number the annotations of each passage anew.
            for link in links_in(relation, ChainMap(places, anywhere), concepts, file, where):
                named = any_text(relation.infons.get("annotator") or "") or None
                yield owners[link.head] if isinstance(link.head, int) else named, link


def _assembled(record: Record, file: InputFile, where: str) -> tuple[str, list[Quoted], list[Record | Passage]]:
    """The text, the spans on it, and the parts of the record in the order of their spans."""
    holders: list[Record | Passage] = [record]
    parts, length, gap = list[str](), 0, "\n"
    quoted = _spans(record.annotations, file, where)
    for passage in record.passages:
        pieces = passage.sentences if passage.sentences and not passage.text else [passage]
        for other in [passage] if pieces is passage.sentences else passage.sentences:
            quoted += _spans(other.annotations, file, where)
            holders.append(other)
        holders += pieces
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
    return "".join(parts), quoted, holders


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
    """It takes those that give no span out of `annotations`, so that the two lists stay in step."""
    quoted: list[Quoted] = []
    placed = [annotation for annotation in annotations if annotation.locations]
    file.note("Annotations left out because they have no offsets", where, len(annotations) - len(placed))
    for annotation in placed:
        infons = {key: any_text(value) for key, value in annotation.infons.items() if value is not None}
        label = infons.pop("type", "") or next(iter(infons.values()), "")
        holder = next((key for key in CONCEPT_INFONS if key in infons), "")
        kind = holder if holder in NUMBERED else infons.get("database") or label
        concept = concept_from(infons.pop(holder), kind, file, where) if holder else ""
        pieces = [(location.offset, location.offset + location.length) for location in annotation.locations]
        attributes = {key.removeprefix(f"{KEY}:"): value for key, value in infons.items()}
        quoted.append((span_over(pieces, label, attributes=attributes, concept=concept), annotation.text or None))
    wholes = folded(quoted)
    file.note("Individual mentions read as the parts of their composite mention", where, wholes.count(None))
    annotations[:] = compress(placed, wholes)
    return list(filter(None, wholes))


def _meta(infons: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(infons.get(KEY), str):
        return infons
    try:
        return infons | {KEY: msgspec.json.decode(infons[KEY])}
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the infon “{KEY}” is damaged: {error}.") from error


def record_of(document: Document, notices: Notices) -> Record:
    """A document as a record. An infon holds only text, so metadata of other kinds goes into one as JSON."""
    own = extras_of(document.replace(meta={}), "annotator").get(KEY, {})
    infons = {key: value for key, value in document.meta.items() if isinstance(value, str)}
    if others := {key: value for key, value in document.meta.items() if key not in infons}:
        own["meta"] = others
    annotations = []
    for number, span in enumerate(document.spans, 1):
        if parts := parts_of(span, document.text):
            span = span.replace(attributes=span.attributes | {ROLE: WHOLE})
        elif span.parts:
            notices.add("Spans written without their parts, which do not match their words", f"document {document.id}")
        annotations.append(_annotation(str(number), span, span.quote(document.text)))
        annotations += [_annotation(f"{number}.{nth}", *part) for nth, part in enumerate(parts, 1)]
    infons |= {KEY: any_text(own)} if own else {}
    infons |= {FIELD: cell_of(document.categories)} if document.categories else {}
    links = written_ends(links_of(document), document.spans)
    relations = [relation_of(link, number) for number, link in enumerate(links, 1)]
    passage = Passage(text=document.text, annotations=annotations, relations=[one for one in relations if one.nodes])
    return Record(document.id, infons, [passage], relations=[one for one in relations if not one.nodes])


def _annotation(name: str, span: Span, quote: str) -> BiocAnnotation:
    return BiocAnnotation(name, _infons(span), quote, [Location(start, end - start) for start, end in span.pieces])


def _infons(span: Span) -> dict[str, str]:
    """An attribute may be called "type", which is BioC's word for the label."""
    taken = ("type", *CONCEPT_INFONS)
    attributes = {f"{KEY}:{name}" if name in taken else name: value for name, value in span.attributes.items()}
    return {"type": span.label} | ({"identifier": written_concept(span)} if span.concept else {}) | attributes
