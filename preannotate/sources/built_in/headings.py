"""Whole headings: the value of a MeSH tag, and a heading after what only looks like an author's initials."""

import re
from collections.abc import Iterator, Sequence

from annotator.text import Label, Span
from annotator.text.folding import WORD, phrase_key
from preannotate.sources import NOTHING
from preannotate.sources.built_in import BuiltIn, abbreviations, titles
from preannotate.sources.dictionary import Dictionary
from preannotate.sources.entries import Entry
from preannotate.sources.pubmed.syntax import HEADING, Mark, marks, trimmed
from preannotate.sources.spelling import is_written

# A tag shows that a heading is meant, even where the type table has no row for it. Those on how care is
# given and regulated are nearest to this label.
_CARE, _CARE_LABEL = ("N02.421", "N03.706", "N04.590", "N05.300"), "Medical Procedures"
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»][\s)]*$')
_ALTERNATIVE = re.compile(r"(?:(?!\b(?:AND|OR|NOT)\b)[^()])+")
_LIKE_INITIALS = re.compile(r"(?:^|(?<=, ))[A-Z]{2} (?=\w+[ -]\w)")
_MOST_WORDS, _REACH = 12, 200  # of a heading; characters before a tag that its value may have


def find(query: str, dictionaries: Sequence[Dictionary]) -> Iterator[Span]:
    if "[" in query:
        found, last_tag = marks(query), 0
        for before, mark in zip([Mark(0, 0, ""), *found], found, strict=False):
            if mark.field == HEADING:
                for start, end in _values(query, max(last_tag, mark.start - _REACH), before.end, mark.start):
                    yield from _heading(query, start, end, query[mark.start : mark.end], dictionaries)
            last_tag = mark.end if mark.field else last_tag
    for initials in _LIKE_INITIALS.finditer(query):
        words = [word.end() for word in WORD.finditer(query, initials.end(), initials.end() + _REACH)][1:_MOST_WORDS]
        if any(_look_up(query[initials.end() : end], dictionaries) for end in words) and not any(titles.find(query)):
            yield from (span for span in abbreviations.find(query) if span.start == initials.start())


def _values(query: str, earliest: int, after_mark: int, end: int) -> list[tuple[int, int]]:
    """Where a tag's value may stand, or each value of `(a OR b)[mh]`."""
    if quoted := _QUOTED.search(query, earliest, end):
        is_alone = query[earliest:end].count('"') <= 2 or not query[earliest:end].rstrip().endswith(")")
        if is_alone:
            return [quoted.span(1)]
    opening = query.rfind("(", earliest, end)
    if earliest <= opening < after_mark and query[earliest:end].rstrip().endswith(")"):
        return [found.span() for found in _ALTERNATIVE.finditer(query, opening, end)]
    return [(max(earliest, after_mark), end)]


def _heading(query: str, start: int, end: int, tag: str, dictionaries: Sequence[Dictionary]) -> Iterator[Span]:
    """The longest heading that ends at the tag or at its subheading, since people leave operators out."""
    for to in (end, *(at for at in reversed(range(start, end)) if query[at] == "/")):
        for word in list(WORD.finditer(query, start, to))[-_MOST_WORDS:]:
            since, until = trimmed(query, word.start(), to)
            if found := _look_up(query[since:until], dictionaries):
                term, entry, label = found
                if query[start:since].rstrip(" *").endswith("/"):  # a subheading that is a heading too: /surgery
                    break
                yield from _spans(query, since, until, tag, term, entry, label)
                if to < end:
                    yield Span(to, end, NOTHING)
                return


def _spans(query: str, start: int, end: int, tag: str, term: str, entry: Entry, label: Label | str) -> Iterator[Span]:
    if isinstance(label, Label):
        yield Span(start, end, label.name, concept=entry.concept, entry=term, reason=f"tagged {tag}")
    elif label:
        yield Span(start, end, label, concept=entry.concept, entry=term, reason="a MeSH heading whose label is a guess")
    else:  # no part of it is a concept, though one may be an abbreviation
        yield from (Span(*word.span(), NOTHING) for word in WORD.finditer(query, start, end) if not word[0].isupper())


def _look_up(phrase: str, dictionaries: Sequence[Dictionary]) -> tuple[str, Entry, Label | str] | None:
    """A MeSH name in any case and punctuation, with its label, or else with the name of a guess or with none."""
    words = phrase_key(phrase)
    for dictionary in dictionaries:
        named = sorted(dictionary.index.alike(phrase), key=lambda one: phrase_key(one[0]) != words)
        for term, entry in named:
            if entry.concept.startswith("MESH:") and is_written(phrase_key(term), words, "en"):
                return term, entry, dictionary.labelling.label(term, entry) or _guess(term, entry, dictionary)
    return None


def _guess(term: str, entry: Entry, dictionary: Dictionary) -> str:
    table = dictionary.labelling.table
    if table.exception(term, entry.concept) is not None or any(map(table.covers, entry.types)):
        return ""
    return _CARE_LABEL if any(tree.startswith(_CARE) for tree in entry.types) else ""


SOURCE = BuiltIn(
    "Whole headings",
    "The value of [mh], [majr] and the like is one span, without its subheading.",
    priority=85,
    find_in_dictionaries=find,
)
