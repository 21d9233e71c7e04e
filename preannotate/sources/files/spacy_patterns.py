"""The pattern files of spaCy's EntityRuler and Prodigy: JSON Lines of `label`, `pattern` and perhaps `id`."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from annotator.formats.reading.inputs import InputFile
from annotator.text.folding import WORD
from preannotate.sources.entries import Entry
from preannotate.sources.files import json_terms
from preannotate.sources.files.given import Given
from preannotate.sources.rules import Rule


class _Pattern(msgspec.Struct):
    pattern: str | tuple[dict[str, Any], ...]
    label: str = ""
    id: str | int = ""


def recognises(given: Given) -> bool:
    return json_terms.recognises(given) and '"pattern"' in given.head


def read(given: Given) -> Iterator[tuple[int, Entry | Rule]]:
    """Plain phrases become terms, which are found much faster; the rest become rules."""
    file = given.file
    for line, pattern in _patterns(file):
        phrase = pattern.pattern if isinstance(pattern.pattern, str) else _phrase(pattern.pattern)
        if phrase is None:
            yield line, _rule(pattern, f"{file.name.stem} line {line}")
        else:
            yield line, Entry((phrase.strip(),), pattern.label, str(pattern.id))


def rules(file: InputFile) -> Iterator[tuple[int, Rule]]:
    """Every pattern as a rule, plain phrases too."""
    return ((line, _rule(pattern, f"{file.name.stem} line {line}")) for line, pattern in _patterns(file))


def _patterns(file: InputFile) -> Iterator[tuple[int, _Pattern]]:
    line = 0
    try:
        if file.head().lstrip().startswith("["):
            yield from enumerate(msgspec.json.decode(file.text(), type=list[_Pattern]), 1)
            return
        for line, row in enumerate(file.lines(), 1):
            if row.strip():
                yield line, msgspec.json.decode(row, type=_Pattern)
    except (msgspec.DecodeError, RecursionError) as error:
        raise file.error(f"this is not a spaCy pattern: {error}.", f"line {line}" if line else "") from None


def _rule(pattern: _Pattern, name: str) -> Rule:
    if isinstance(pattern.pattern, str):
        return Rule(name, pattern.label, pattern=re.escape(pattern.pattern))
    return Rule(name, pattern.label, tokens=pattern.pattern)


def _phrase(tokens: tuple[dict[str, Any], ...]) -> str | None:
    words = [
        word
        for token in tokens
        for name, word in token.items()
        if len(token) == 1 and name.upper() in ("LOWER", "TEXT", "ORTH") and isinstance(word, str)
    ]
    if len(words) < len(tokens) or not any(map(WORD.search, words)):
        return None
    return re.sub(r" (?=['’]s\b)", "", " ".join(words))
