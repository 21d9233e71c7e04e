"""What one text has that another has not, in parts that a person can read by themselves."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

# A paragraph, a heading, an item of a list or a row of a table.
_BETWEEN_PARTS = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+[.)]|#+|\|)\s)")


class Difference(NamedTuple):
    added: bool
    text: str  # Markdown


def differences(before: str, after: str) -> list[Difference]:
    old, new = ([part.strip() for part in _BETWEEN_PARTS.split(text) if part.strip()] for text in (before, after))
    matcher = SequenceMatcher(None, [tuple(part.split()) for part in old], [tuple(part.split()) for part in new])
    return [
        Difference(added, "\n\n".join(parts))
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        for added, parts in ((False, old[old_start:old_end]), (True, new[new_start:new_end]))
        if kind != "equal" and parts
    ]
