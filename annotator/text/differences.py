"""Compares and merges versions of a Markdown text, such as the guidelines."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

# A paragraph, a heading, an item of a list or a row of a table.
_BETWEEN_PARTS = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+[.)]|#+|\|)\s)")


class Difference(NamedTuple):
    added: bool
    text: str  # Markdown


def differences(before: str, after: str) -> list[Difference]:
    """What was removed and added, in whole paragraphs, items and rows, so that a person can read each by itself."""
    old, new = ([part.strip() for part in _BETWEEN_PARTS.split(text) if part.strip()] for text in (before, after))
    matcher = SequenceMatcher(None, [tuple(part.split()) for part in old], [tuple(part.split()) for part in new])
    return [
        Difference(added, "\n\n".join(parts))
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        for added, parts in ((False, old[old_start:old_end]), (True, new[new_start:new_end]))
        if kind != "equal" and parts
    ]


def with_both_changes(base: str, own: str, other: str) -> str:
    """Merges two people's edits of one text, line by line. Where both changed the same lines, only `own` counts."""
    lines = base.splitlines()
    if not lines:
        return own
    mine, theirs = (_edits(lines, text.splitlines()) for text in (own, other))
    apart = [edit for edit in theirs if not any(edit == one or (edit[0] < one[1] and one[0] < edit[1]) for one in mine)]
    for start, end, new in sorted([*apart, *mine], key=lambda edit: edit[:2])[::-1]:
        lines[start:end] = new
    return "\n".join(lines)


def _edits(old: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    found = SequenceMatcher(None, old, new).get_opcodes()
    return [(start, end, new[since:to]) for kind, start, end, since, to in found if kind != "equal"]
