"""Rules in TOML: `[[rule]]` tables, which may share `[lists]` of words and `[parts]` of patterns."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any

import msgspec

from annotator.errors import InputError
from annotator.formats.reading.inputs import InputFile
from preannotate.sources.placeholders import names_used
from preannotate.sources.rules import Rule


class Definitions(msgspec.Struct, forbid_unknown_fields=True):
    """The word lists and parts of patterns that rules can name."""

    lists: dict[str, tuple[str, ...]] = {}
    parts: dict[str, str] = {}


class _RuleFile(Definitions):
    rule: list[dict[str, Any]] = []


def rules(file: InputFile) -> Iterator[tuple[int, Rule]]:
    """Each rule with its own copy of the lists and parts that it uses."""
    text = file.text()
    line = 0
    try:
        whole = msgspec.convert(tomllib.loads(text), _RuleFile)
        lines = [number for number, row in enumerate(text.split("\n"), 1) if row.strip().startswith("[[rule]]")]
        for line, table in zip(chain(lines, repeat(0)), whole.rule, strict=False):
            yield line, _with_own(msgspec.convert({"name": f"{file.name.stem} line {line}"} | table, Rule), whole)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise file.error(f"this is not a valid rule file: {error}.", f"line {line}" if line else "") from None
    except InputError as error:
        raise file.error(error.cause, f"line {line}" if line else "") from None


def _with_own(rule: Rule, shared: Definitions) -> Rule:
    lists, parts = shared.lists | rule.lists, shared.parts | rule.parts
    used = names_used(rule.pattern, lists, parts)
    return msgspec.structs.replace(
        rule,
        lists={name: lists[name] for name in used if name not in parts},
        parts={name: parts[name] for name in used if name in parts},
    )


def written(rules: Iterable[Rule]) -> str:
    """A rule file that reads back as these rules."""
    tables = []
    for rule in rules:
        fields = msgspec.to_builtins(msgspec.structs.replace(rule, lists={}, parts={}))
        tables.append(_table("[rule]", fields) + written_definitions(rule, "rule."))
    return "\n".join(tables)


def written_definitions(rule: Rule, prefix: str = "") -> str:
    """The rule's lists and parts as TOML tables."""
    return _table(f"{prefix}lists", rule.lists) + _table(f"{prefix}parts", rule.parts)


def _table(name: str, fields: dict[str, Any]) -> str:
    return "".join([f"[{name}]\n", *(f"{_pair(*pair)}\n" for pair in fields.items())]) if fields else ""


def _pair(key: str, value: Any) -> str:
    return f"{key if re.fullmatch('[A-Za-z0-9_]+', key) else _quoted(key)} = {_value(value)}"


def _value(value: Any) -> str:
    """Patterns are literal strings. TOML libraries would double each backslash, which nobody can then edit."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*pair) for pair in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str) and "\\" in value and "'''" not in value and value.replace("\n", "").isprintable():
        return f"'''\n{value}'''" if "\n" in value or "'" in value else f"'{value}'"
    return _quoted(value)


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
