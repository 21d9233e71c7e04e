"""The UMLS Metathesaurus: names from MRCONSO.RRF, semantic types from MRSTY.RRF."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from annotator.errors import InputError
from preannotate.sources.entries import Entry
from preannotate.sources.files import Found, at_line, opened, usable

_LANGUAGES = {"en": "ENG", "es": "SPA"}
_CUI, _LANGUAGE, _STATUS, _NAME, _SUPPRESS = 0, 1, 2, 14, 16


def read(path: Path, together: Sequence[Path], language: str) -> Found:
    """Leaves out suppressed names and, if the language is English or Spanish, those in other languages."""
    if path.name.upper().startswith("MRSTY"):
        return
    names = _file("MRCONSO", sorted(path.iterdir())) if path.is_dir() else path
    if names is None:
        raise InputError("a folder must hold MRCONSO.RRF and MRSTY.RRF. Give other files one by one.", place=path.name)
    types: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    if types_file := _file("MRSTY", [*together, *sorted(names.parent.iterdir())]):
        for _, row in _rows(types_file, 6):
            types[row[_CUI]] += (sys.intern(row[1]),)
    wanted = _LANGUAGES.get(language)
    rows = (
        (line, row)
        for line, row in _rows(names, 18)
        if row[_SUPPRESS] in ("N", "") and wanted in (None, row[_LANGUAGE])
    )
    for cui, group in groupby(rows, key=lambda numbered: numbered[1][_CUI]):
        preferred_first = sorted(group, key=lambda numbered: numbered[1][_STATUS] != "P")
        if found := usable(row[_NAME] for _, row in preferred_first):
            categories = types.get(cui, ("untyped",) if types else ())
            yield preferred_first[0][0], Entry(found, concept=f"UMLS:{cui}", categories=categories)


def _file(start: str, paths: Sequence[Path]) -> Path | None:
    return next((path for path in paths if path.name.upper().startswith(start)), None)


def _rows(path: Path, columns: int) -> Iterator[tuple[int, list[str]]]:
    with opened(path) as stream:
        for line, data in enumerate(iter(lambda: stream.readline(100_000), b""), 1):
            try:
                row = data.decode().strip("\ufeff\r\n").split("|")
            except UnicodeDecodeError:
                raise InputError("an RRF file must be in UTF-8.", place=at_line(path, line)) from None
            if len(row) >= columns:
                yield line, row
            elif data.strip():
                cause = f"a row needs {columns} fields with | between them; this one has {len(row)}."
                raise InputError(cause, place=at_line(path, line))
