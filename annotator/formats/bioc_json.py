"""BioC JSON: a collection, a list of collections as NCBI's services give, or a document a line."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec

from annotator.formats.notices import Notices
from annotator.formats.parts import json_records
from annotator.formats.parts.bioc_model import Record, documents_of, record_of
from annotator.formats.reading.inputs import InputFile
from annotator.text.document import Document
from annotator.text.scheme import Scheme


def read(file: InputFile) -> Iterator[Document]:
    head = file.head()
    path = ["item"] if head.lstrip().startswith("[") else []
    if holder := re.search(r'"(documents|PubTator3)"\s*:\s*\[', head):
        path += [holder[1], "item"]

    def build(record: Any, where: str) -> Iterator[Document]:
        return documents_of(msgspec.convert(record, Record, strict=False), file)

    return file.documents(enumerate(json_records.items(file, ".".join(path)), 1), build, "record")


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices, scheme: Scheme) -> None:
    out.write(b'{"source":"Forelabel","date":"","key":"","version":"1.0","infons":{},"documents":')
    json_records.write_list((record_of(document, notices) for document in documents), out)
    out.write(b"}\n")
