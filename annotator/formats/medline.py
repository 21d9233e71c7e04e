"""PubMed's own text format, which its site saves as .nbib or .txt."""

import re
from collections.abc import Iterator

from annotator.formats.reading.inputs import InputFile
from annotator.text.document import Document

FIELD = re.compile(r"([A-Z][A-Z0-9 ]{3})-(?: (.*))?")


def read(file: InputFile) -> Iterator[Document]:
    for fields in _records(file):
        first = {tag: " ".join(parts) for tag, parts in reversed(fields)}
        doi = next((parts[0].removesuffix(" [doi]") for _, parts in fields if parts[0].endswith(" [doi]")), "")
        title = first.get("TI") or first.get("BTI", "")
        yield citation(first["PMID"], title, first.get("AB", ""), first.get("TA", ""), first.get("DP", ""), doi)


def citation(pmid: str, title: str, abstract: str, journal: str, date: str, doi: str) -> Document:
    """An article as a document. The abstract starts one character after the title, so offsets are those of PubTator."""
    meta = {"journal": journal, "year": "".join(re.findall(r"\d{4}", date)[:1]), "doi": doi}
    text = f"{' '.join(title.split())}\n{' '.join(abstract.split())}".strip()
    return Document(pmid.strip(), text, meta={name: value for name, value in meta.items() if value})


def _records(file: InputFile) -> Iterator[list[tuple[str, list[str]]]]:
    fields: list[tuple[str, list[str]]] = []
    for number, line in enumerate(map(str.rstrip, file.lines()), 1):
        if (match := FIELD.fullmatch(line)) and match[1] == "PMID" and fields:
            yield fields
            fields = []
        if match and (fields or match[1] == "PMID"):
            fields.append((match[1].strip(), [match[2] or ""]))
        elif line and fields and line[0].isspace():
            fields[-1][1].append(line.strip())
        elif line:
            file.refuse(file.error("this is no line of a PubMed record, such as “PMID- 12345”.", f"line {number}"))
    if fields:
        yield fields
