"""Word documents. Headers and footers lie outside the body, so they are never read."""

import io
import re
from collections.abc import Iterator

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml.ns import nsmap, qn
from lxml import etree

from annotator.formats.parts.safe_xml import Element
from annotator.formats.reading import limits
from annotator.formats.reading.archives import open_zip
from annotator.formats.reading.inputs import InputFile
from annotator.formats.whole_text import whole_document
from annotator.text.cleaning import as_text
from annotator.text.document import Document

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats a text box
SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}


def read(file: InputFile) -> Iterator[Document]:
    with open_zip(file) as archive:
        markup = sum(member.file_size for member in archive.infolist() if member.filename.endswith(".xml"))
    limits.check_size(markup, limits.WHOLE_FILE_BYTES, file.place, "unpacks to")
    try:
        document = docx.Document(io.BytesIO(file.content()))
        parts = {link.reltype: link.target_part for link in document.part.rels.values() if not link.is_external}
        definitions = getattr(parts.get(RELATIONSHIP_TYPE.NUMBERING), "element", None)
        numbering, body = _Numbering(definitions, document.styles.element), document.element.body
    except (OpcError, KeyError, ValueError, TypeError, AttributeError, etree.XMLSyntaxError) as error:
        raise file.error("this is no Word document, or it is damaged.") from error
    # Tracked changes are read as accepted.
    etree.strip_elements(body, FALLBACK, qn("w:del"), qn("w:moveFrom"), with_tail=False)
    notes = sum(1 for _ in body.iter(qn("w:footnoteReference"), qn("w:endnoteReference"), qn("w:commentReference")))
    file.note("Footnotes and comments left out", count=notes)
    paragraphs = (numbering.next(paragraph) + _text(paragraph) for paragraph in body.iter(qn("w:p")))
    yield whole_document(file, as_text(line for paragraph in paragraphs for line in paragraph.split("\n")))


def _text(paragraph: Element) -> str:
    parts = []
    for run in paragraph.iter(qn("w:r")):
        if next(run.iterancestors(qn("w:p"))) is paragraph:
            for child in run:
                if child.tag == qn("w:t"):
                    parts.append(child.text or "")
                elif child.tag == qn("w:sym") and re.fullmatch(
                    r"(?i)[0f]0[0-9a-f]{2}", code := child.get(qn("w:char"), "")
                ):
                    parts.append(chr(0xF000 | int(code, 16)))
                else:
                    parts.append(SIGNS.get(child.tag, ""))
    return "".join(parts)


def _value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path, nsmap)
    return "" if found is None else found.get(qn("w:val"), "")


def _number(value: str, default: int) -> int:
    return int(value) if re.fullmatch(r"[0-9]{1,4}", value) else default


class _Numbering:
    """Word stores no "4.8" for a heading that it numbers by itself, so the numbers are counted here."""

    def __init__(self, definitions: Element | None, styles: Element) -> None:
        found = [] if definitions is None else list(definitions)
        self.styles = {style.get(qn("w:styleId")): style for style in styles}
        self.lists = {each.get(qn("w:numId")): each for each in found if each.tag == qn("w:num")}
        self.levels = {
            each.get(qn("w:abstractNumId")): each.findall(qn("w:lvl"))
            for each in found
            if each.tag == qn("w:abstractNum")
        }
        self.counts: dict[str, list[int]] = {}
        self.begun: set[str] = set()

    def next(self, paragraph: Element) -> str:
        owners = [paragraph, self.styles.get(_value(paragraph, "w:pPr/w:pStyle"))]
        owners.append(self.styles.get(_value(owners[-1], "w:basedOn")))
        name, level = (
            next(filter(None, (_value(owner, f"w:pPr/w:numPr/w:{field}") for owner in owners)), "")
            for field in ("numId", "ilvl")
        )
        definition, depth = _value(self.lists.get(name), "w:abstractNumId"), _number(level, 0)
        levels = self.levels.get(definition, [])
        if depth >= len(levels) or _value(levels[depth], "w:numFmt") != "decimal":
            return ""
        starts = [_number(_value(level, "w:start"), 1) for level in levels]
        counts = self.counts.get(definition, [])[: depth + 1]
        counts = [*counts[:-1], counts[-1] + 1] if len(counts) > depth else counts + starts[len(counts) : depth + 1]
        if name not in self.begun:
            counts[-1] = _number(_value(self.lists[name], "w:lvlOverride/w:startOverride"), counts[-1])
        self.begun.add(name)
        self.counts[definition] = counts
        shown = {f"%{place}": str(count) for place, count in enumerate(counts, 1)}
        return re.sub(r"%\d", lambda match: shown.get(match[0], ""), _value(levels[depth], "w:lvlText")[:50]) + " "
