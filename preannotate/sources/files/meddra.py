"""MedDRA's preferred terms (pt.asc), with the lowest level terms (llt.asc) beside them as synonyms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.inputs import InputFile
from preannotate.sources.entries import Entry
from preannotate.sources.files import Found, at_line, usable

# Organ classes that hold names of tests, procedures, social circumstances and product faults.
_NOT_CONDITIONS = {"10022891", "10042613", "10041244", "10077536"}
_FIELDS = 11


def read(path: Path, together: Sequence[Path]) -> Found:
    if path.name.lower() != "pt.asc":
        if not any(other.name.lower() == "pt.asc" for other in together):
            raise InputError("of MedDRA's files, give pt.asc. Synonyms come from llt.asc beside it.", place=path.name)
        return
    synonyms: defaultdict[str, list[str]] = defaultdict(list)
    if lowest := next((one for one in (*together, *path.parent.iterdir()) if one.name.lower() == "llt.asc"), None):
        for _, (_, name, preferred, *_, is_current, _) in _rows(lowest):
            if is_current == "Y":
                synonyms[preferred].append(name)
    else:
        yield 0, "there is no llt.asc with it, so the terms have no synonyms."
    for line, (code, name, _, organ_class, *_) in _rows(path):
        if organ_class not in _NOT_CONDITIONS and (names := usable([name, *synonyms[code]])):
            yield line, Entry(names, "Disease", f"MEDDRA:{code}")


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(InputFile.at(path).lines(), 1):
        fields = text.strip().split("$")
        if len(fields) >= _FIELDS:
            yield line, fields[:_FIELDS]
        elif text.strip():
            cause = f"a MedDRA row has {_FIELDS} fields with $ between them; this one has {len(fields)}."
            raise InputError(cause, place=at_line(path, line))
