from enum import Flag, auto
from importlib import import_module
from types import ModuleType

from msgspec import Struct

from annotator.errors import InputError


class Holds(Flag):
    """What a format can carry besides text. `losses.py` reports and removes the rest before a writer sees it."""

    SPANS = auto()
    FRAGMENTS = auto()
    OVERLAPS = auto()
    ATTRIBUTES = auto()
    CONCEPTS = auto()
    ORIGINS = auto()  # what suggested a span, and why
    META = auto()  # with a sentence's source, offset and section
    ANNOTATORS = auto()
    CONTROLS = auto()  # the control characters that XML forbids


TEXT = Holds.CONTROLS
EVERYTHING = ~Holds(0)
STANDOFF = EVERYTHING & ~Holds.ORIGINS
XML = STANDOFF & ~Holds.CONTROLS
PLAIN_SPANS = Holds.SPANS | Holds.OVERLAPS | Holds.CONTROLS
RECORDS = PLAIN_SPANS | Holds.META | Holds.ANNOTATORS


class Format(Struct, frozen=True):
    """A format's module has `read(file)`, and `write(documents, out, notices)` or, if `many_files`, a `Writer`."""

    name: str
    title: str
    extension: str
    module_name: str
    holds: Holds = TEXT
    reads: bool = True
    writes: bool = True
    many_files: bool = False  # a file a document: written as a folder or a zip

    @property
    def module(self) -> ModuleType:
        return import_module(f"annotator.formats.{self.module_name}")


FORMATS = {
    format.name: format
    for format in (
        Format("jsonl", "JSON Lines", ".jsonl", "jsonl", EVERYTHING),
        Format("csv", "CSV or TSV table", ".csv", "csv_table", EVERYTHING),
        Format("xlsx", "Excel table", ".xlsx", "excel_table", EVERYTHING & ~Holds.CONTROLS),
        Format("brat", "brat standoff", ".zip", "brat", STANDOFF, many_files=True),
        Format("bioc-xml", "BioC XML", ".xml", "bioc_xml", XML),
        Format("bioc-json", "BioC JSON", ".json", "bioc_json", STANDOFF),
        Format("pubtator", "PubTator", ".txt", "pubtator", PLAIN_SPANS | Holds.CONCEPTS),
        Format("conll", "CoNLL", ".conll", "conll", Holds.SPANS | Holds.CONTROLS),
        Format("knowtator", "Knowtator XML", ".zip", "knowtator", XML, many_files=True),
        Format("gate", "GATE XML", ".zip", "gate", XML & ~Holds.FRAGMENTS, many_files=True),
        Format("uima-cas", "UIMA CAS (INCEpTION)", ".zip", "uima_cas", XML & ~Holds.FRAGMENTS, many_files=True),
        Format("label-studio", "Label Studio JSON", ".json", "label_studio", RECORDS | Holds.CONCEPTS),
        Format("doccano", "doccano JSON Lines", ".jsonl", "doccano", RECORDS),
        Format("prodigy", "Prodigy JSON Lines", ".jsonl", "prodigy", RECORDS | Holds.CONCEPTS),
        Format("spacy", "spaCy DocBin", ".spacy", "spacy_docbin", RECORDS | Holds.CONCEPTS, reads=False),
        Format("lines", "Plain text, one document a line", ".txt", "lines", writes=False),
        Format("text", "Plain text, one document a file", ".txt", "whole_text", writes=False),
        Format("medline", "PubMed (.nbib)", ".nbib", "medline", writes=False),
        Format("ris", "References (.ris)", ".ris", "ris", writes=False),
        Format("pubmed-xml", "PubMed XML", ".xml", "pubmed_xml", writes=False),
        Format("pdf", "PDF", ".pdf", "pdf", writes=False),
        Format("docx", "Word document", ".docx", "word", writes=False),
        Format("html", "Web page (HTML)", ".html", "web_page", writes=False),
    )
}


def find_format(name: str, *, to_write: bool = False) -> Format:
    choices = {key: format for key, format in FORMATS.items() if (format.writes if to_write else format.reads)}
    if name not in choices:
        verb = "written" if to_write else "read"
        raise InputError(
            f"“{name}” is no format that can be {verb}. Choose from: {', '.join(choices)}.", field="format"
        )
    return choices[name]
