"""Tells a file's format from its content and, where that says nothing, from its name."""

import re
from pathlib import PurePosixPath

from annotator.formats.conll import looks_tagged
from annotator.formats.lines import has_ids, is_id_and_text_heading
from annotator.formats.reading.inputs import InputFile
from annotator.formats.registry import FORMATS
from annotator.formats.tables.separated import looks_like_table
from annotator.text.cleaning import is_hard_wrapped
from annotator.text.sections import find_sections, is_product_information

BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes.split()}
HINTS = {suffix: name for name, format in FORMATS.items() for suffix in format.hints.split()}
XML_ROOTS = {root: name for name, format in FORMATS.items() for root in format.xml_roots.split()}
JSON_MARKS = {name: format.json_mark for name, format in FORMATS.items() if format.json_mark}
OPENINGS = {name: rf"\s*+(?:{format.opening})" for name, format in FORMATS.items() if format.opening}
PLAIN = (".txt", ".text", ".md", "")
SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".pages": ".docx", ".numbers": ".xlsx"}
SAVE_AS |= dict.fromkeys((".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar"), ".zip")
SAVE_AS |= dict.fromkeys((".bib", ".enw"), ".ris") | dict.fromkeys((".parquet", ".sav", ".dta"), ".csv")


def recognise(file: InputFile, *, alone: bool) -> str | None:
    """A format's name, or None for a file that holds no documents."""
    if file.suffix in BY_SUFFIX:
        return BY_SUFFIX[file.suffix]
    if file.suffix in SAVE_AS:
        raise file.error(f"a {file.suffix} file cannot be read. Save it as {SAVE_AS[file.suffix]}.")
    # A file that is plainly XML is opened once, since a folder may hold many thousands.
    start = b"" if file.suffix in (".xml", ".xmi") else file.start(1024)
    if start.startswith(b"%PDF-"):
        return "pdf"
    known = file.suffix in (*HINTS, *PLAIN, ".xml")
    if not known and (b"\0" in start or not alone):
        return None
    head = file.head()
    if found := _marked(head, file) or HINTS.get(file.suffix):  # after a hint, the reader says what is wrong
        return found
    if file.suffix == ".xml":
        return None
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    if lines and is_id_and_text_heading(lines[0]) and '|"' not in head:
        return "lines"
    if looks_like_table(lines):
        return "csv"
    if has_ids(head):
        return "lines"
    is_prose = not alone or is_hard_wrapped(lines) or is_product_information(find_sections(head))
    return "text" if is_prose else "lines"


def _marked(head: str, file: InputFile) -> str | None:
    if re.match(r"\s*<", head):
        root = re.search(r"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.sub(r"(?s)<!--.*?(?:-->|$)", "", head))
        return XML_ROOTS.get(root[1]) if root else None
    if re.match(r'\s*(?:\[\s*)?\{\s*"', head):
        # In a native file, metadata may hold anything.
        native = (
            re.match(r'\s*\{"id":"[^"]*","text":', head) and re.search(r'"spans":\[', head) and '"tokens":' not in head
        )
        return next((name for name, mark in JSON_MARKS.items() if not native and re.search(mark, head)), "jsonl")
    if name := next((name for name, opening in OPENINGS.items() if re.match(opening, head)), None):
        return name
    if re.match(r"\s*1\. [^\n]+\. (19|20)\d\d\b", head) and re.search(r"(?m)^PMID: \d+", head):
        raise file.error("PubMed's “Abstract (text)” does not mark its fields. Save the search in the format “PubMed”.")
    if head.startswith("#FORMAT=WebAnno"):
        raise file.error("WebAnno TSV cannot be read. Export it from INCEpTION as UIMA CAS XMI.")
    return "conll" if file.suffix != ".csv" and looks_tagged(head) else None


def annotation_names(text: PurePosixPath) -> list[str]:
    """What the files that annotate this text would be called."""
    return [f"{text.stem}.ann", f"{text.stem}.ANN", f"{text.stem}.a1", f"{text.name}.knowtator.xml"]
