"""Knowtator's XML, which eHOST writes too: x.txt and x.txt.knowtator.xml. Offsets count UTF-16 units."""

import re
from collections import defaultdict
from collections.abc import Iterator

from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.safe_xml import DECLARATION, Element, escaped, root, tag, text_of
from annotator.formats.reading.checking import Quoted, from_utf16, span_over
from annotator.formats.reading.inputs import InputFile, whole_number
from annotator.formats.reading.relations import END_MISSING, WITHOUT_DETAILS, Link, checked_annotations
from annotator.formats.writing.folder_writer import FolderWriter
from annotator.formats.writing.relations import written_links
from annotator.text.document import Document
from annotator.text.span import Span

CONCEPT = "concept"
COMPLEX = "complexSlotMention"  # a slot whose values are other mentions
GAP = " ... "  # between the fragments of a quote
ONTOLOGY_ID = re.compile(r"[A-Za-z_]+:\d{3,}")


def read(file: InputFile) -> Iterator[Document]:
    top = root(file)
    source = file.annotated_text(file.name.name.removesuffix(".knowtator.xml"), top.get("textSource", ""))
    text, identifier = source.text(), str(file.name.with_name(source.name.stem))
    mentions = {element.get("id"): element for element in top if element.get("id")}
    by_annotator: dict[str, list[tuple[str, Quoted]]] = {}  # each span with the id of its mention
    for annotation in top.iterchildren("annotation"):
        where = f"line {annotation.sourceline}"
        own = by_annotator.setdefault(text_of(annotation.find("annotator")).strip(), [])
        mention = _id_of(annotation, "mention")
        pieces = [
            (
                whole_number(piece.get("start"), f"the start in {where}"),
                whole_number(piece.get("end"), f"the end in {where}"),
            )
            for piece in annotation.iterchildren("span")
        ]
        if not pieces:
            file.note("Annotations left out because they have no offsets", where)
            file.note(END_MISSING, where, len(_targets(mention, mentions, file)))
            continue
        span = _described(span_over(pieces, ""), mentions.get(mention), mentions)
        quote = annotation.findtext("spannedText")
        if quote and len(pieces) > 1:
            quoted_pieces = quote.split(GAP)
            if len(quoted_pieces) == len(pieces):
                quote = " ".join(part for _, part in sorted(zip(pieces, quoted_pieces, strict=True)))
        own.append((mention, (span, quote or None)))
    for annotator, own in (by_annotator or {"": []}).items():
        places = {mention: place for place, (mention, _) in enumerate(own)}
        links = [
            Link(label, place, places.get(target))
            for mention, place in places.items()
            for label, target in _targets(mention, mentions, file)
        ]
        quoted = from_utf16(text, [each for _, each in own])
        annotations = checked_annotations(file, "", identifier, text, quoted, links)
        yield Document(identifier, text, annotator=annotator).annotated(annotations)


def _slots(mention: Element, mentions: dict[str, Element]) -> Iterator[tuple[Element, list[str]]]:
    """Each of a mention's slots, with its values."""
    for link in mention.iterchildren("hasSlotMention"):
        if (slot := mentions.get(link.get("id"))) is not None:
            yield slot, [value.get("value", "") for value in slot.iter(f"{slot.tag}Value")]


def _targets(mention: str, mentions: dict[str, Element], file: InputFile) -> list[tuple[str, str]]:
    """The relations from a mention: each one's label, and the id of the mention that it leads to."""
    targets = []
    for slot, values in _slots(mentions[mention], mentions) if mention in mentions else ():
        if slot.tag == COMPLEX:
            targets += [(_id_of(slot, "mentionSlot"), value) for value in values]
            if slot.find("attribute") is not None:  # eHOST's
                file.note(WITHOUT_DETAILS, f"line {slot.sourceline}", len(values))
    return targets


def _id_of(element: Element, child: str) -> str:
    return next((found.get("id", "") for found in element.iterchildren(child)), "")


def _described(span: Span, mention: Element | None, mentions: dict[str, Element]) -> Span:
    if mention is None:
        return span
    attributes = {
        _id_of(slot, "mentionSlot"): "|".join(values)
        for slot, values in _slots(mention, mentions)
        if values and slot.tag != COMPLEX
    }
    label = _id_of(mention, "mentionClass")
    concept = attributes.pop(CONCEPT, label if ONTOLOGY_ID.fullmatch(label) else "")
    return span.replace(label=label, attributes=attributes, concept=concept)


class Writer(FolderWriter):
    count = 0  # mention ids are unique in a whole Knowtator project

    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        counting = utf16(document.text)
        person = tag("annotator", escaped(document.annotator), id=document.annotator) if document.annotator else ""
        lines, ids = [], {span.key: self._new_id() for span in document.spans}
        targets: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for label, head, tail in written_links(document, ids, self.notices):
            targets[head].setdefault(label, []).append(tail)
        for span in document.spans:
            mention = ids[span.key]
            pieces = "".join(tag("span", start=start, end=end) for start, end in counting.written(span).pieces)
            quote = tag("spannedText", escaped(GAP.join(document.text[start:end] for start, end in span.pieces)))
            lines.append(tag("annotation", tag("mention", id=mention) + person + pieces + quote))
            lines.extend(self._mentions(span, mention, targets[mention]))
        content = tag("annotations", "\n".join(["", *lines, ""]), textSource=f"{stem}.txt")
        return {f"{stem}.txt": document.text.encode(), f"{stem}.txt.knowtator.xml": (DECLARATION + content).encode()}

    def _mentions(self, span: Span, mention: str, targets: dict[str, list[str]]) -> Iterator[str]:
        strings = span.attributes | ({CONCEPT: span.concept} if span.concept else {})
        slots = [("stringSlotMention", name, [value]) for name, value in strings.items()]
        links = ""
        for kind, name, values in slots + [(COMPLEX, label, tails) for label, tails in targets.items()]:
            links += tag("hasSlotMention", id=(slot := self._new_id()))
            filled = "".join(tag(f"{kind}Value", value=value) for value in values)
            yield tag(kind, tag("mentionSlot", id=name) + filled, id=slot)
        yield tag("classMention", tag("mentionClass", escaped(span.label), id=span.label) + links, id=mention)

    def _new_id(self) -> str:
        self.count += 1
        return f"Forelabel_Instance_{self.count}"
