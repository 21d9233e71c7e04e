"""Reads and writes files of documents. Each format is one module here and one line in `registry.py`."""

from annotator.formats.inputs import ReadOptions
from annotator.formats.notices import Notices
from annotator.formats.reading import Description, describe, read
from annotator.formats.registry import FORMATS, Format
from annotator.formats.splits import Splits
from annotator.formats.writing import extension_of, write, write_to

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
