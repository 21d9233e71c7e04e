"""Rules in TOML: `[[rule]]` tables, which may share `[lists]` of words and `[parts]` of patterns."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import msgspec

from annotator.errors import InputError
from annotator.formats.inputs import InputFile
from preannotate.sources.patterns import MAX_LENGTH
from preannotate.sources.rules import Rule

_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_ACCENTED = {"a": "áàâä", "e": "éèêë", "i": "íìîï", "o": "óòôö", "u": "úùûü"}
_LOOSE = {char: f"[{plain}{marked}]" for plain, marked in _ACCENTED.items() for char in plain + marked}


class _RuleFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: list[dict[str, Any]] = []
    lists: dict[str, list[str]] = {}
    parts: dict[str, str] = {}


def rules(file: InputFile) -> Iterator[tuple[int, Rule]]:
    """Each rule with its lists and parts written out."""
    text = file.text()
    line = 0
    try:
        whole = msgspec.convert(tomllib.loads(text), _RuleFile)
        shared = {name: _any_of(words) for name, words in whole.lists.items()}
        for name, part in whole.parts.items():
            shared[name] = f"(?:{_written_out(part, shared)})"
        lines = [number for number, row in enumerate(text.split("\n"), 1) if row.strip().startswith("[[rule]]")]
        for line, table in zip(chain(lines, repeat(0)), whole.rule, strict=False):
            rule = msgspec.convert({"name": f"{file.name.stem} line {line}"} | table, Rule)
            yield line, msgspec.structs.replace(rule, pattern=_written_out(rule.pattern, shared))
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise file.error(f"this is not a valid rule file: {error}.", f"line {line}" if line else "") from None
    except InputError as error:
        raise file.error(error.cause, f"line {line}" if line else "") from None


def _written_out(pattern: str, shared: Mapping[str, str]) -> str:
    names = _PLACEHOLDER.findall(pattern)
    if unknown := [name for name in names if name not in shared]:
        raise InputError(f"no list or earlier part is called “{unknown[0]}”. There are: {', '.join(shared) or 'none'}.")
    if sum(len(shared[name]) for name in names) > MAX_LENGTH:
        raise InputError(f"with its lists and parts, a pattern may have at most {MAX_LENGTH:,} characters.")
    return _PLACEHOLDER.sub(lambda found: shared[found[1]], pattern)


def _any_of(words: Sequence[str]) -> str:
    """A pattern for the longest of the words, in which accents are optional and any spacing will do."""
    loose = (
        r"\s+".join("".join(_LOOSE.get(char) or re.escape(char) for char in piece) for piece in word.split())
        for word in sorted(words, key=len, reverse=True)
    )
    return f"(?:{'|'.join(loose)})" if words else "(?!)"
