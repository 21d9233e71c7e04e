"""Abbreviations: words of at most five characters, all capitals and digits, with a letter."""

import re
from collections.abc import Iterator

from annotator.text import Span
from preannotate.sources.pubmed.syntax import ABBREVIATION
from preannotate.sources.pubmed.words import word_lists, word_set

_SHAPE = re.compile(r"(?<![^\W_])(?=\d{0,4}[A-Z])(?!(?:AND|OR|NOT)\b)[A-Z\d]{1,5}(?![^\W_])")
_NUMBER = re.compile(r"-\d{1,2}[A-Z]?(?![\w-])")
_NO_ABBREVIATIONS = word_set("II III VI VII VIII IX XI XII XIII PMID DOI")
_REASON = "a short word in capitals"


def find_as_published(query: str) -> Iterator[Span]:
    return (Span(*found.span(), ABBREVIATION, reason=_REASON) for found in _SHAPE.finditer(query))


def find(query: str) -> Iterator[Span]:
    """Keeps the number of IL-6, and passes over lone letters, Roman numerals and plain words in a query in capitals."""
    is_shouted = query.isupper() and " " in query.strip()
    for span in find_as_published(query):
        word = span.quote(query)
        if number := _NUMBER.match(query, span.end):
            yield span.replace(end=number.end())
        elif len(word) > 1 and word not in _NO_ABBREVIATIONS and not (is_shouted and _is_plain(word)):
            yield span


def _is_plain(word: str) -> bool:
    return word.lower() in word_lists().english and word not in word_lists().acronyms
