"""The word lists and parts that a pattern names, as in {{unit}}."""

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from annotator.errors import InputError
from annotator.text.folding import fold
from preannotate.sources.patterns import MAX_LENGTH

Lists = Mapping[str, Sequence[str]]
SHARED_LETTERS = 3
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_ACCENTED = {"a": "áàâä", "e": "éèêë", "i": "íìîï", "o": "óòôö", "u": "úùûü"}
_LOOSE = {char: f"[{plain}{marked}]" for plain, marked in _ACCENTED.items() for char in plain + marked}
_LOOSE[" "] = r"\s+"


def names_used(pattern: str, lists: Lists, parts: Mapping[str, str]) -> list[str]:
    """The lists and parts that a pattern uses, directly or through a part. Each comes after those that it uses."""
    uses: dict[str, list[str]] = {}
    waiting = _PLACEHOLDER.findall(pattern)
    while waiting:
        name = waiting.pop()
        if name not in lists and name not in parts:
            known = ", ".join([*lists, *parts]) or "none"
            raise InputError(f"no list or part is called “{name}”. There are: {known}.", field="pattern")
        if name not in uses:
            uses[name] = _PLACEHOLDER.findall(parts.get(name, ""))
            waiting += uses[name]
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        raise InputError(f"the part “{error.args[1][0]}” uses itself.", field="pattern") from None


def written_out(pattern: str, lists: Lists, parts: Mapping[str, str]) -> str:
    """The pattern as a plain regular expression, with its lists and parts put in."""
    written: dict[str, str] = {}
    room = 10 * MAX_LENGTH  # for all the parts together, since each may be as long as a pattern

    def filled(text: str) -> str:
        nonlocal room
        length = sum(len(written[name]) for name in _PLACEHOLDER.findall(text))
        if length > MAX_LENGTH or (room := room - length) < 0:
            cause = f"with its lists and parts, a pattern may have at most {MAX_LENGTH:,} characters."
            raise InputError(cause, field="pattern")
        return _PLACEHOLDER.sub(lambda found: written[found[1]], text)

    for name in names_used(pattern, lists, parts):
        written[name] = f"(?:{filled(parts[name])})" if name in parts else _any_of(lists[name])
    return filled(pattern)


def _any_of(words: Sequence[str]) -> str:
    """A pattern for the longest of the words, in which accents are optional and any spacing will do."""
    longest_first = [" ".join(word.split()) for word in sorted(words, key=len, reverse=True)]
    return _branches(longest_first, SHARED_LETTERS) if words else "(?!)"


def _branches(words: list[str], depth: int) -> str:
    """Words that start alike share a branch, so that a search rules them out together."""
    alike: dict[str, list[str]] = {}
    for word in words:
        alike.setdefault(fold(word[:1]), []).append(word)
    branches = []
    for _, group in sorted(alike.items(), key=lambda item: not item[0]):  # a word that ends here comes last
        first, *others = {_loose(word[:1]) for word in group}
        if depth and first and len(group) > 1 and not others:
            branches.append(first + _branches([word[1:] for word in group], depth - 1))
        else:
            branches += map(_loose, group)
    return f"(?:{'|'.join(branches)})"


def _loose(word: str) -> str:
    return "".join(_LOOSE.get(char) or re.escape(char) for char in word)
