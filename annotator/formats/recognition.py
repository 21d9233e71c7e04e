"""Tells a file's format from its content and, where that says nothing, from its name."""

import re
from pathlib import PurePosixPath

from annotator.formats.inputs import InputFile

BY_SUFFIX = {
    ".ann": "brat",
    ".a1": "brat",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "xlsx"),
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}


def recognise(file: InputFile, *, alone: bool) -> str | None:
    """A format's name, or None for a file that holds no documents."""
    if file.suffix in BY_SUFFIX:
        return BY_SUFFIX[file.suffix]
    if file.suffix in (".txt", ""):
        return "lines" if alone or re.match(r"\S+\|", file.head()) else "text"
    return None


def annotation_names(text: PurePosixPath) -> list[str]:
    """What the files that annotate this text would be called."""
    return [f"{text.stem}.ann", f"{text.stem}.ANN", f"{text.stem}.a1", f"{text.name}.knowtator.xml"]
