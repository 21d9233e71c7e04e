"""brat's lines for relations (R), events (E) and sets of equivalent spans (*), all read as relations."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.relations import EVENTS, Link
from annotator.text.label import Label

_SHAPES = {
    "R": (re.compile(r"\S+(?:\s+[^\s:]+:\S+){2}(?!\S| +\S)"), "relation, such as “R1<tab>Treats Arg1:T1 Arg2:T2”"),
    "E": (re.compile(r"[^\s:]++:\S++(?:\s+[^\s:]+:\S+)*+(?! +\S)"), "event, such as “E1<tab>Binding:T1 Theme:T2”"),
    "*": (re.compile(r"\S+(?:\s+\S+)+"), "set of equivalents, such as “*<tab>Equiv T1 T2”"),
}
KINDS = tuple(_SHAPES)
_FURTHER = re.compile(r"(?i)(?!a(?:rg)?\d)(.*\D)\d+")  # Theme2 is a second Theme, but Arg2 is a role of its own


class Statement(NamedTuple):
    """One such line."""

    file: InputFile
    where: str
    id: str
    words: list[str]


def statement(line: str, file: InputFile, where: str) -> Statement:
    identifier, *rest = line.split(None, 1)
    shape, example = _SHAPES[line[0]]
    if not (match := shape.match("".join(rest))):  # a remark may follow, after a tab
        raise file.error(f"this is no brat {example}.", where)
    return Statement(file, where, identifier, match[0].split())


def triggers_of(statements: list[Statement]) -> dict[str, str]:
    """The id of each event's trigger, which stands for the event here."""
    events = [one for one in statements if one.id.startswith("E")]
    triggers = {event.id: event.words[0].rpartition(":")[2] for event in events}
    uses = Counter(triggers.values())
    for event in events:
        event.file.note(EVENTS, event.where)
        shared = "Events that share their trigger, which now has the arguments and attributes of all"
        event.file.note(shared, event.where, uses[triggers[event.id]] > 1)
    return triggers


def links_in(
    one: Statement, places: Mapping[str, int], names: Mapping[str, str], declared: Collection[str]
) -> Iterator[Link]:
    """`places` has spans and events by their ids, and `declared` the relation labels of annotation.conf."""
    first, *rest = one.words
    label = names.get(first, first)
    if one.id.startswith("*"):
        known = one.file.notices.labels.get(("relation", label), Label(label, kind="relation"))
        one.file.notices.declare(known.replace(directed=False))
        one.file.note("Sets of equivalent spans, read as a relation from each to the next", one.where, len(rest) > 2)
        yield from (Link(label, places.get(head), places.get(tail)) for head, tail in pairwise(rest))
        return
    arguments = [(role, places.get(target)) for role, target in (word.split(":", 1) for word in rest)]
    if one.id.startswith("R"):
        (_, head), (_, tail) = sorted(arguments, key=lambda argument: argument[0] != "Arg1")
        yield Link(label, head, tail)
        return
    for role, target in arguments:
        if role not in declared and (further := _FURTHER.fullmatch(role)):
            role = further[1]
        yield Link(role, places.get(one.id), target)
