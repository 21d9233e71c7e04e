"""Plain text with one document a line, bare or as `id|text`."""

import re
from collections.abc import Iterator

from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.columns import ID_NAMES, TEXT_NAMES, named
from annotator.text.document import Document

ID_AND_TEXT = re.compile(r"\s*([^\s|]{1,100}) ?\|(.*)", re.DOTALL)


def has_ids(head: str) -> bool:
    """Whether the lines are `id|text`. Most of them must be, since a query may hold a bar of its own."""
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    return sum(bool(ID_AND_TEXT.match(line)) for line in lines) * 2 > len(lines)


def is_id_and_text_heading(line: str) -> bool:
    match = ID_AND_TEXT.match(line)
    return bool(match and named([match[1]], ID_NAMES) and _is_heading(match[2]))


def _is_heading(text: str) -> bool:
    return bool(named([text], TEXT_NAMES))


def read(file: InputFile) -> Iterator[Document]:
    head = file.head()
    if not has_ids(head):
        texts = filter(None, map(str.strip, file.lines()))
        if _is_heading(first := next(texts, "")):
            file.note("First lines left out because they are a heading", f"“{first}”")
        elif first:
            yield Document("", first)
        yield from (Document("", text) for text in texts)
        return
    ending = "|" if all(line.endswith("|") for line in head.splitlines()[:-1][:200] or [head.strip()]) else ""
    begun = False
    for number, line in enumerate(file.lines(), 1):
        if not begun and is_id_and_text_heading(line):
            continue
        if match := ID_AND_TEXT.match(line):
            begun = True
            yield Document(match[1], match[2].strip().removesuffix(ending))
        elif not line.strip("| \t\r\n\f"):
            continue
        elif not begun:
            file.note("Lines left out because they stand above the first id", f"line {number}")
        else:
            file.refuse(file.error("the other lines are “id|text”, but this one has no id.", f"line {number}"))
