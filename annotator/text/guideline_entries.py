"""An answer's entry in the guidelines: an item of a list, with the phrase in bold. Leads edit the text around it."""

import re
import textwrap
from itertools import takewhile
from typing import NamedTuple

HEADINGS = {"en": "## Answers to questions", "es": "## Respuestas a las dudas"}
LONGEST_PHRASE = 100

_MARKS = re.compile(r"[^\w\s]|_")
# Lines that are indented further belong to the item.
_REST_OF_ITEM = r"[^\n]*(?:\n(?:[ \t]*\n)*(?P=indent)[ \t]+\S[^\n]*)*"


class GuidelineEntry(NamedTuple):
    """Where an entry is in the text: its start, and the start and end of its answer."""

    start: int
    answer_start: int
    end: int
    answer: str
    has_remarks: bool = False  # whether the item goes on after the answer


def phrase_of(quote: str) -> str:
    """The words that were asked about, as they head an entry."""
    words = " ".join(quote.split())
    return words if len(words) <= LONGEST_PHRASE else words[:LONGEST_PHRASE] + "…"


def same_words(one: str, other: str) -> bool:
    return one.split() == other.split()


def entries_for(text: str, phrase: str) -> list[GuidelineEntry]:
    """Finds the phrase's entries, also those whose bullet, quotation marks or emphasis a lead has changed."""
    words = "".join(r"\\?" * bool(_MARKS.match(mark)) + re.escape(mark) for mark in phrase)
    head = rf"^(?P<indent>[ \t]*)(?:[-*+]|\d+[.)])[ \t]+[*_]*[“\"«]{words}[”\"»][*_:]*[ \t]*"
    found = re.finditer(rf"{head}(?P<answer>{_REST_OF_ITEM})", text, re.MULTILINE)
    return [GuidelineEntry(one.start(), one.start("answer"), one.end(), one["answer"]) for one in found]


def narrowed(entry: GuidelineEntry, answer: str) -> GuidelineEntry | None:
    """The part of the entry that is this answer, if a lead has only added remarks after it."""
    words = r"\s+".join(map(re.escape, answer.split()))
    ends_there = r"(?=\s|\Z)" if answer.rstrip().endswith((".", "!", "?")) else r"(?=[ \t]*(?:\n|\Z))"
    found = re.match(words + ends_there, entry.answer) if words else None
    if not found:
        return None
    return entry._replace(end=entry.answer_start + found.end(), answer=found[0], has_remarks=True)


def replaced(text: str, entry: GuidelineEntry, answer: str) -> str:
    """The guidelines with another answer in this entry."""
    indent = "".join(takewhile(str.isspace, text[entry.start : entry.end]))
    after = text[entry.end :].rstrip() or "\n"
    return text[: entry.answer_start] + textwrap.indent(answer, indent + "  ").strip() + after


def removed(text: str, entry: GuidelineEntry) -> str:
    """The guidelines without this entry.

    Remarks that a lead put after the answer stay, under the phrase. A heading with nothing left under it goes.
    """
    before, after = text[: entry.start], text[entry.end :]
    if entry.has_remarks:
        return (text[: entry.answer_start] + after.lstrip(" \t")).rstrip()
    if before.rstrip().endswith(tuple(HEADINGS.values())) and re.match(r"\s*(?:#|\Z)", after):
        before, after = before.rstrip().rpartition("\n")[0].rstrip() + "\n\n", after.lstrip()
    return (before + after.removeprefix("\n")).strip()


def added(text: str, phrase: str, answer: str, language: str) -> str:
    """The guidelines with a new entry at the end of the section of answers, which is begun if there is none."""
    escaped = _MARKS.sub(lambda mark: "\\" + mark[0] if mark[0].isascii() else mark[0], phrase)
    entry = f"- **“{escaped}”** {textwrap.indent(answer, '  ').strip()}"
    headings = "|".join(HEADINGS.values())
    sections = list(re.finditer(rf"^(?:{headings})[ \t]*$(?s:.*?)(?=^#+ |\Z)", text, re.MULTILINE))
    if not sections:
        return f"{text.rstrip()}\n\n{HEADINGS.get(language, HEADINGS['en'])}\n\n{entry}\n".lstrip()
    before, after = text[: sections[-1].end()].rstrip(), text[sections[-1].end() :].rstrip()
    gap = "\n" if "\n" in sections[-1][0].strip() else "\n\n"
    return f"{before}{gap}{entry}\n" + (f"\n{after}" if after else "")
