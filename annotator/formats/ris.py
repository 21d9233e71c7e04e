"""RIS, which reference managers and literature databases save."""

import re
from collections.abc import Iterator

from annotator.formats.medline import citation
from annotator.formats.reading.inputs import InputFile
from annotator.text.document import Document

FIELD = re.compile(r"([A-Z][A-Z0-9])  -(?: (.*))?")
# In the order of `citation`'s arguments, each with the best tag first.
TAGS = (("AN", "ID"), ("TI", "T1"), ("AB", "N2"), ("JO", "JA", "J2", "JF", "T2"), ("PY", "Y1", "DA"), ("DO",))


def read(file: InputFile) -> Iterator[Document]:
    fields: dict[str, list[str]] = {}
    parts: list[str] = []  # of the field that a line without a tag goes on with
    for line in map(str.rstrip, file.lines()):
        match = FIELD.fullmatch(line)
        if not match:
            parts.append(line)
        elif match[1] == "ER":
            yield citation(
                *(next((" ".join(fields[tag]).strip() for tag in tags if tag in fields), "") for tags in TAGS)
            )
            fields, parts = {}, []
        else:
            parts = fields.setdefault(match[1], [])
            parts.append(match[2] or "")
    if fields:
        file.refuse(file.error("its last record is cut off: it has no line “ER  -”."))
