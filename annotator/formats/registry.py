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
        Format("brat", "brat standoff", ".zip", "brat", STANDOFF, many_files=True),
        Format("csv", "CSV or TSV table", ".csv", "csv_table", EVERYTHING),
        Format("xlsx", "Excel table", ".xlsx", "excel_table", EVERYTHING & ~Holds.CONTROLS),
        Format("lines", "Plain text, one document a line", ".txt", "lines", writes=False),
        Format("text", "Plain text, one document a file", ".txt", "whole_text", writes=False),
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
