"""Abbreviations of several parts, which are one span: GM-CSF, TNF-alpha, SARS-CoV-2."""

import re
from collections.abc import Iterator
from itertools import groupby

from annotator.text import Span
from preannotate.sources.built_in import BuiltIn
from preannotate.sources.built_in.abbreviations import is_plain, is_shouted
from preannotate.sources.pubmed.syntax import ABBREVIATION
from preannotate.sources.spelling import HYPHENS

_GREEK = r"(?:(?i:alpha|beta|gamma|delta|epsilon|kappa|lambda|theta|zeta)|[α-ω])"
_MAY_HAVE_ONE = re.compile(rf"[{HYPHENS}α-ω]|/\d|[A-Z\d](?:al|be|ga|de|ep|ka|la|th|ze)")
_CHAIN = re.compile(rf"[^\W_]+(?:[{HYPHENS}][^\W_]+|/\d\w?\b)*")
_PART = re.compile(r"[^\W_]+")
# A symbol makes the whole an abbreviation. Its affixes are none by themselves.
_SYMBOL = re.compile(rf"(?=(?:\d*[a-z]{{0,2}}[A-Z])(?:[a-z]?[A-Z\d]))[A-Za-z\d]{{2,6}}|[A-Z][A-Z\d]{{1,4}}{_GREEK}\w?")
_AFFIX = re.compile(rf"[A-Za-z]|\d{{1,4}}[A-Za-z]?|\d?{_GREEK}[A-Z\d]?|[a-z][A-Z]")
_ENDS_IN_GREEK = re.compile(rf"{_GREEK}\w?$")
_NO_SYMBOLS = {"AND", "OR", "NOT"}
_NUMERAL = re.compile(r"[IVX]+")


def find(query: str) -> Iterator[Span]:
    """A word that only hangs on an abbreviation stays outside: anti-TNF-alpha, HIV-1-infected."""
    if query.islower() or not _MAY_HAVE_ONE.search(query):
        return
    shouted = is_shouted(query)

    def is_symbol(word: str) -> bool:
        is_word = word in _NO_SYMBOLS or (shouted and is_plain(word))
        return bool(_SYMBOL.fullmatch(word)) and not (is_word or _NUMERAL.fullmatch(word))

    def belongs(part: re.Match[str]) -> bool:
        return is_symbol(part[0]) or bool(_AFFIX.fullmatch(part[0]) or _NUMERAL.fullmatch(part[0]))

    for chain in _CHAIN.finditer(query):
        for is_one, run in groupby(_PART.finditer(query, *chain.span()), belongs):
            parts = list(run)
            is_compound = len(parts) > 1 or _ENDS_IN_GREEK.search(parts[0][0])
            if is_one and is_compound and any(is_symbol(part[0]) for part in parts):
                yield Span(parts[0].start(), parts[-1].end(), ABBREVIATION, reason="an abbreviation of several parts")


SOURCE = BuiltIn("Compound abbreviations", "GM-CSF and TNF-alpha are one abbreviation each.", find, 41)
