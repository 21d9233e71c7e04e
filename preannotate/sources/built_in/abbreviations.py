"""Abbreviations: words of at most five characters, all capitals and digits, with a letter."""

import re
from collections.abc import Iterator

from annotator.text import Span
from preannotate.sources.built_in import BuiltIn
from preannotate.sources.pubmed.syntax import ABBREVIATION
from preannotate.sources.pubmed.words import word_lists, word_set

_SHAPE = re.compile(r"(?<![^\W_])(?=\d{0,4}[A-Z])(?!(?:AND|OR|NOT)\b)[A-Z\d]{1,5}(?![^\W_])")
_NUMBER = re.compile(r"-[A-Z]?\d{1,2}[A-Z]?(?![\w-])")
_SPOKEN = re.compile(r"(?=[A-Z]{5})(?:[^AEIOUY]*[AEIOUY]){2}")  # five letters with two vowels
_SMALL_WORDS = word_set("AN AS AT BY IN IS IT OF ON TO")
_NO_ABBREVIATIONS = word_set("II III VI VII VIII IX XI XII XIII PMID DOI")
_REASON = "a short word in capitals"


def find_as_published(query: str) -> Iterator[Span]:
    """Every word of that shape, as in the study."""
    return (Span(*found.span(), ABBREVIATION, reason=_REASON) for found in _SHAPE.finditer(query))


def find(query: str) -> Iterator[Span]:
    """As published, but keeps PD-L1 whole, and passes over lone letters, Roman numerals and plain words in capitals."""
    if query.islower():
        return
    shouted = is_shouted(query)
    done = 0
    for span in find_as_published(query):
        word = span.quote(query)
        if span.start < done:
            continue
        if number := _NUMBER.match(query, span.end):
            yield span.replace(end=(done := number.end()))
        elif len(word) > 1 and word not in _NO_ABBREVIATIONS and not (shouted and is_plain(word)):
            yield span


def is_shouted(query: str) -> bool:
    return query.isupper() and " " in query.strip()


def is_plain(word: str) -> bool:
    """Whether this is an ordinary word in capitals."""
    lists = word_lists()
    if word.lower() in lists.english:
        return word in _SMALL_WORDS or word not in lists.acronyms
    return lists.is_known(word.lower()) and bool(_SPOKEN.match(word))


SOURCE = BuiltIn("Abbreviations", "Short words in capitals, such as BRCA1.", find, 40, as_published=find_as_published)
