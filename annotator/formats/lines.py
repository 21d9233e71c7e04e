"""Plain text with one document a line, bare or as `id|text`."""

import re
from collections.abc import Iterator

from annotator.formats.inputs import InputFile
from annotator.text.document import Document

ID_AND_TEXT = re.compile(r"\s*([^\s|]{1,100}) ?\|(.*)", re.DOTALL)
HEADER = re.compile(r"(?i)\s*q?id ?\| ?(text|texto|query|consulta)\s*")


def has_ids(head: str) -> bool:
    """Most lines must have one, since a query may hold a bar of its own."""
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    return sum(bool(ID_AND_TEXT.match(line)) for line in lines) * 2 > len(lines)


def read(file: InputFile) -> Iterator[Document]:
    with_ids = has_ids(file.head())
    for number, line in enumerate(file.lines(), 1):
        if not (line := line.strip()):
            continue
        if not with_ids:
            yield Document("", line)
        elif not (match := ID_AND_TEXT.match(line)):
            file.refuse(file.error("the other lines are “id|text”, but this one has no id.", f"line {number}"))
        elif number > 1 or not HEADER.fullmatch(line):
            yield Document(match[1], match[2].lstrip())
