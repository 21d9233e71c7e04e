"""Knowtator's XML, which eHOST writes too: x.txt and x.txt.knowtator.xml. Offsets count UTF-16 units."""

import re
from collections.abc import Iterator

from annotator.formats.notices import RELATIONS
from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.safe_xml import DECLARATION, Element, escaped, root, tag, text_of
from annotator.formats.reading.checking import Quoted, checked_spans, from_utf16, span_over
from annotator.formats.reading.inputs import InputFile, whole_number
from annotator.formats.writing.folder_writer import FolderWriter
from annotator.text.document import Document
from annotator.text.span import Span

CONCEPT = "concept"
GAP = " ... "  # between the fragments of a quote
ONTOLOGY_ID = re.compile(r"[A-Za-z_]+:\d{3,}")


def read(file: InputFile) -> Iterator[Document]:
    top = root(file)
    source = file.annotated_text(file.name.name.removesuffix(".knowtator.xml"), top.get("textSource", ""))
    text, identifier = source.text(), str(file.name.with_name(source.name.stem))
    mentions = {element.get("id"): element for element in top if element.get("id")}
    by_annotator: dict[str, list[Quoted]] = {}
    for annotation in top.iterchildren("annotation"):
        where = f"line {annotation.sourceline}"
        own = by_annotator.setdefault(text_of(annotation.find("annotator")).strip(), [])
        pieces = [
            (
                whole_number(piece.get("start"), f"the start in {where}"),
                whole_number(piece.get("end"), f"the end in {where}"),
            )
            for piece in annotation.iterchildren("span")
        ]
        if not pieces:
            file.note("Annotations left out because they have no offsets", where)
            continue
        span = _described(span_over(pieces, ""), mentions.get(_id_of(annotation, "mention")), mentions, file)
        quote = annotation.findtext("spannedText")
        if quote and len(pieces) > 1:
            quoted_pieces = quote.split(GAP)
            if len(quoted_pieces) == len(pieces):
                quote = " ".join(part for _, part in sorted(zip(pieces, quoted_pieces, strict=True)))
        own.append((span, quote or None))
    for annotator, quoted in (by_annotator or {"": []}).items():
        yield Document(
            identifier, text, checked_spans(file, "", identifier, text, from_utf16(text, quoted)), annotator=annotator
        )


def _id_of(element: Element, child: str) -> str:
    return next((found.get("id", "") for found in element.iterchildren(child)), "")


def _described(span: Span, mention: Element | None, mentions: dict[str, Element], file: InputFile) -> Span:
    if mention is None:
        return span
    attributes = {}
    for link in mention.iterchildren("hasSlotMention"):
        slot = mentions.get(link.get("id"))
        if slot is None:
            continue
        values = [value.get("value", "") for value in slot.iter(f"{slot.tag}Value")]
        if slot.tag == "complexSlotMention":
            file.note(RELATIONS, f"line {slot.sourceline}", len(values))
        elif values:
            attributes[_id_of(slot, "mentionSlot")] = "|".join(values)
    label = _id_of(mention, "mentionClass")
    concept = attributes.pop(CONCEPT, label if ONTOLOGY_ID.fullmatch(label) else "")
    return span.replace(label=label, attributes=attributes, concept=concept)


class Writer(FolderWriter):
    count = 0  # mention ids are unique in a whole Knowtator project

    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        counting = utf16(document.text)
        person = tag("annotator", escaped(document.annotator), id=document.annotator) if document.annotator else ""
        lines = []
        for span in document.spans:
            mention = self._new_id()
            pieces = "".join(tag("span", start=start, end=end) for start, end in counting.written(span).pieces)
            quote = tag("spannedText", escaped(GAP.join(document.text[start:end] for start, end in span.pieces)))
            lines.append(tag("annotation", tag("mention", id=mention) + person + pieces + quote))
            lines.extend(self._mentions(span, mention))
        content = tag("annotations", "\n".join(["", *lines, ""]), textSource=f"{stem}.txt")
        return {f"{stem}.txt": document.text.encode(), f"{stem}.txt.knowtator.xml": (DECLARATION + content).encode()}

    def _mentions(self, span: Span, mention: str) -> Iterator[str]:
        links = ""
        for name, value in (span.attributes | ({CONCEPT: span.concept} if span.concept else {})).items():
            links += tag("hasSlotMention", id=(slot := self._new_id()))
            yield tag(
                "stringSlotMention", tag("mentionSlot", id=name) + tag("stringSlotMentionValue", value=value), id=slot
            )
        yield tag("classMention", tag("mentionClass", escaped(span.label), id=span.label) + links, id=mention)

    def _new_id(self) -> str:
        self.count += 1
        return f"Forelabel_Instance_{self.count}"
