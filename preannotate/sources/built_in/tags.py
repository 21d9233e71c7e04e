"""The values of PubMed's field tags. Tags, operators and filters such as `review[pt]` are kept free of suggestions."""

import re
from collections.abc import Iterator

from annotator.text import Span
from annotator.text.folding import fold
from preannotate.sources import NOTHING
from preannotate.sources.built_in import BuiltIn
from preannotate.sources.built_in.authors import INITIALS, PARTICLES
from preannotate.sources.built_in.citations import MONTH
from preannotate.sources.built_in.journals import UNMISTAKABLE
from preannotate.sources.pubmed.syntax import (
    AUTHOR,
    CITATION,
    FILTER,
    GROUP,
    HEADING,
    JOURNAL,
    TOPIC,
    Mark,
    marks,
    trimmed,
)
from preannotate.sources.pubmed.words import word_lists

_QUOTES = '"“”„«»'
_QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}][\s)]*$")
_ANY_OPERATOR = re.compile(r"(?<!\S)(?:and|or|not)(?!\S)|[&|+]", re.IGNORECASE)
_CITATION_WORD = re.compile(rf"\S*\d\S*|[:-]|{MONTH}|(?:suppl?|supplement|pt|part|spec|no|last|years?|days?)\.?", re.I)
_JOURNALS_ALONE = UNMISTAKABLE | {"nature"}
_AFTER_SURNAME = re.compile(rf"{INITIALS}|[a-z]{{1,2}}|(?:[a-z]\.)+[a-z]|[JS]r|\d(?:nd|rd|th)")
_PMIDS = re.compile(r"\d{5,8}(?:[,;\s]+\d{5,8})+")
_REACH = 400  # characters before a tag that its value may have


def find(query: str) -> Iterator[Span]:
    if not (found := marks(query)):
        return
    last_tag = 0
    for before, mark in zip([Mark(0, 0, ""), *found], found, strict=False):
        if mark.field and mark.field not in (TOPIC, HEADING):
            label = {GROUP: AUTHOR, FILTER: NOTHING}.get(mark.field, mark.field)
            for start, end in _values(query, max(last_tag, mark.start - _REACH), before.end, mark):
                yield Span(start, end, label, reason=f"tagged {query[mark.start : mark.end]}")
                if label != JOURNAL or not query[start:end].isupper() or " " in query[start:end]:
                    yield Span(start, end, NOTHING)  # initials and page numbers are no abbreviations
        last_tag = mark.end if mark.field else last_tag
    yield from (Span(mark.start, mark.end, NOTHING) for mark in found)


def _values(query: str, earliest: int, after_mark: int, tag: Mark) -> list[tuple[int, int]]:
    """Where the value of this tag stands, or its several values."""
    start, end = max(earliest, after_mark), tag.start
    opening = query.rfind("(", earliest, end)
    if earliest <= opening < after_mark and query[earliest:end].rstrip().endswith(")"):  # (a OR b)[au]
        cuts = [opening, *(at for found in _ANY_OPERATOR.finditer(query, opening, end) for at in found.span()), end]
        pieces = list(zip(cuts[::2], cuts[1::2], strict=True))
    elif quoted := _QUOTED.search(query, earliest, end):
        pieces = [quoted.span(1)]
    else:
        start = _unquoted_start(query, start, end, tag.field)
        pieces = [(_value_start(query, *trimmed(query, start, end), tag.field), end)]
    if tag.field == CITATION and _PMIDS.fullmatch(query, *trimmed(query, *pieces[0])):
        pieces[:1] = [found.span() for found in re.compile(r"\d+").finditer(query, *pieces[0])]
    values = (trimmed(query, *piece) for piece in pieces)
    return [(start, end + query.startswith(".", end)) for start, end in values if start < end]


def _unquoted_start(query: str, start: int, end: int, field: str) -> int:
    """A value starts after the last quotation, open bracket or operator."""
    value = query[start:end].rstrip(f" {_QUOTES}")
    start += max(map(value.rfind, _QUOTES)) + 1
    closed = 0
    for at in reversed(range(start, end)):
        closed += {")": 1, "(": -1}.get(query[at], 0)
        if closed < 0:
            start = at + 1
            break
    for operator in list(_ANY_OPERATOR.finditer(query, start, end)):
        # "and" stands inside many journals' titles.
        is_inside = (
            field in (JOURNAL, GROUP)
            and operator[0].lower() in ("and", "&")
            and query[start : operator.start()].strip()
        )
        if not is_inside or query[operator.end() : end].strip().lower() in _JOURNALS_ALONE:
            start = operator.end()
    return start


def _value_start(query: str, start: int, end: int, field: str) -> int:
    """People leave out the operator (`asthma 2004[dp]`), so words that cannot be part of the value are passed over."""
    words = list(re.compile(r"\S+").finditer(query, start, end))
    if not words or field not in (AUTHOR, CITATION, JOURNAL):
        return start
    if field == JOURNAL:
        is_alone = words[-1][0].lower() in _JOURNALS_ALONE and words[0][0].lower() != "the"
        return words[-1].start() if is_alone else start
    first = len(words) - 1
    if field == CITATION:
        while first and _CITATION_WORD.fullmatch(words[first - 1][0]):
            first -= 1
        return words[first].start()
    while first and _AFTER_SURNAME.fullmatch(words[first][0]):
        first -= 1
    while first and _continues_name(words[first - 1][0], first == len(words) - 1, first > 1):
        first -= 1
    return words[first].start()


def _continues_name(word: str, is_before_last: bool, has_more: bool) -> bool:
    """Whether the word belongs to the name that follows it."""
    lists, plain = word_lists(), fold(word).rstrip(",.")
    if word.endswith((",", ";")):
        return is_before_last and len(plain) > 2  # Okafor, Tunde
    if any(char.isdigit() for char in word) or (
        len(plain) <= 2 and has_more and plain not in PARTICLES and not is_before_last
    ):
        return False
    names = (PARTICLES, lists.surnames, lists.words_and_surnames, lists.given_names)
    return len(plain) == 1 or any(plain in listed for listed in names) or not lists.is_known(plain)


SOURCE = BuiltIn(
    "Field tags",
    "Values tagged [au], [ta], [dp] and the like. Keeps tags and operators free.",
    find,
    90,
    as_published=find,
)
