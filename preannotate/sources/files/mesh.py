"""MeSH descriptors (desc2026.xml) and supplementary concepts (supp2026.xml), gzipped or not."""

from pathlib import Path
from typing import Any

from annotator.errors import InputError
from preannotate.sources.entries import Entry
from preannotate.sources.files import Found, at_line, opened, usable

# Supplementary concepts have a class in the place of tree numbers.
SUPPLEMENTARY = {"1": "SCR.chemical", "2": "SCR.protocol", "3": "SCR.disease", "4": "SCR.organism"}


def is_xml(path: Path) -> bool:
    with opened(path) as stream:
        return stream.read(200).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def read(path: Path) -> Found:
    from lxml import etree

    count = 0
    with opened(path) as stream:
        tags = ("DescriptorRecord", "SupplementalRecord")
        try:
            for _, record in etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True):
                if entry := _entry(record):
                    count += 1
                    yield record.sourceline, entry
                record.clear()
        except etree.XMLSyntaxError as error:
            if not count or error.code != etree.ErrorTypes.ERR_TAG_NOT_FINISHED:
                raise InputError(
                    f"this is not valid XML: {error.msg}.", place=at_line(path, error.lineno or 0)
                ) from None
            yield 0, f"the file is cut off at line {error.lineno}. Only the {count:,} records before that were read."
    if not count:
        raise InputError("this XML file has no MeSH descriptors or supplementary concepts.", place=path.name)


def _entry(record: Any) -> Entry | None:
    heading = record.findtext(f"{record.tag}Name/String") or record.findtext("DescriptorName/String")
    names = usable([heading, *(term.text for term in record.iterfind("ConceptList/Concept/TermList/Term/String"))])
    if record.tag == "DescriptorRecord":
        concept = record.findtext("DescriptorUI")
        categories = usable(number.text for number in record.iterfind("TreeNumberList/TreeNumber")) or ("untyped",)
    else:
        concept = record.findtext("SupplementalRecordUI")
        categories = (SUPPLEMENTARY.get(record.get("SCRClass", "1"), "SCR"),)
    return Entry(names, concept=f"MESH:{concept}" if concept else "", categories=categories) if names else None
