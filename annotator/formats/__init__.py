"""Reads and writes files of documents. Each format is one module here and one line in `registry.py`."""

from annotator.formats.notices import Notices
from annotator.formats.reading.documents import Description, describe, read
from annotator.formats.reading.inputs import ReadOptions
from annotator.formats.registry import FORMATS, Format
from annotator.formats.writing.documents import extension_of, write, write_to
from annotator.formats.writing.splits import Splits

__all__ = [
    "FORMATS",
    "Description",
    "Format",
    "Notices",
    "ReadOptions",
    "Splits",
    "describe",
    "extension_of",
    "read",
    "write",
    "write_to",
]
