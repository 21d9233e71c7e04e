"""An attribute as a lead types it: its name and, after a colon, any values with commas between."""

import re

from annotator.text.label import Attribute

_QUOTED = r'"(?:[^"]|"")*"'
_ATTRIBUTE = re.compile(rf"({_QUOTED}(?=\s*(?::|$))|[^:]*)\s*:?(.*)")
_VALUE = re.compile(rf"\s*({_QUOTED}(?=\s*(?:,|$))|[^,]+)")


def from_line(line: str) -> Attribute:
    name, values = _ATTRIBUTE.findall(line)[0]
    return Attribute(_unquoted(name), tuple(_unquoted(one) for one in _VALUE.findall(values) if one.strip()))


def line_of(attribute: Attribute) -> str:
    name, values = _quoted(attribute.name, ":"), ", ".join(_quoted(value, ",") for value in attribute.values)
    return f"{name}: {values}" if values else name


def _quoted(text: str, separator: str) -> str:
    return '"' + text.replace('"', '""') + '"' if separator in text or text.startswith('"') else text


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text
