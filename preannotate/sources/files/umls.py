"""The UMLS Metathesaurus: names from MRCONSO.RRF, semantic types from MRSTY.RRF."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from annotator.formats.reading.inputs import InputFile
from preannotate.sources.entries import UNTYPED, Entry, usable
from preannotate.sources.files.given import Given, called

NAMES, TYPES = "MRCONSO*", "MRSTY*"
_LANGUAGES = {"en": "ENG", "es": "SPA"}
_CUI, _LANGUAGE, _STATUS, _NAME, _SUPPRESS = 0, 1, 2, 14, 16


def relevant(files: Sequence[InputFile]) -> Sequence[InputFile]:
    """Of a UMLS folder, with its dozens of files, only the names; otherwise all."""
    if (types := called(TYPES, files)) and not called(NAMES, files):
        raise types[0].error("it holds only semantic types. Give MRCONSO.RRF with it.")
    return called(NAMES, files) or files


def recognises(given: Given) -> bool:
    return given.file.suffix == ".rrf"


def read(given: Given) -> Iterator[tuple[int, Entry]]:
    """Leaves out suppressed names and, if the language is English or Spanish, those in other languages."""
    file = given.file
    types: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for types_file in called(TYPES, given.together) or filter(None, [file.beside("MRSTY.RRF", "mrsty.rrf")]):
        for _, row in _rows(types_file, 6):
            types[row[_CUI]] += (sys.intern(row[1]),)
    wanted = _LANGUAGES.get(given.language)
    rows = (
        (line, row) for line, row in _rows(file, 18) if row[_SUPPRESS] in ("N", "") and wanted in (None, row[_LANGUAGE])
    )
    for cui, group in groupby(rows, key=lambda numbered: numbered[1][_CUI]):
        preferred_first = sorted(group, key=lambda numbered: numbered[1][_STATUS] != "P")
        if names := usable(row[_NAME] for _, row in preferred_first):
            own_types = types.get(cui, UNTYPED if types else ())
            yield preferred_first[0][0], Entry(names, concept=f"UMLS:{cui}", types=own_types)


def _rows(file: InputFile, columns: int) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(file.lines(), 1):
        row = text.strip().split("|")
        if len(row) >= columns:
            yield line, row
        elif text.strip():
            raise file.error(
                f"a row needs {columns} fields with | between them; this one has {len(row)}.", f"line {line}"
            )
