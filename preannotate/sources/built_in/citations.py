"""Years, volumes, pages, PMIDs and DOIs that carry no tag."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotator.text import Span
from preannotate.sources import NOTHING
from preannotate.sources.built_in import BuiltIn
from preannotate.sources.pubmed.syntax import CITATION

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DATE = (
    rf"(?:{MONTH},? )?{_YEAR}(?:\s{{0,2}}[-–:]\s{{0,2}}{_YEAR})?(?:,? {MONTH}(?:[-/]{MONTH})?(?: \d\d?\b(?![(:]))?)?"
)
_PAGES = r"[a-z]{0,2}\d{1,6}(?:\s?[-–]\s?[a-z]?\d{1,6})?"
_ISSUE = r"\s?\((?:\d{1,4}|suppl|pt)[\w .-]{0,15}\)"
_VOLUME = r"\d{1,4}(?: suppl\.?(?: \d{1,2})?)?"
_PLACE = rf"{_VOLUME}(?:{_ISSUE})?\s?[:,]\s{{0,2}}{_PAGES}|{_VOLUME}{_ISSUE}"
_UNIT = r"(?!\s?(?:[mµnk]?[glm]|ml|mcg|hz|ppm|iu|units?|patients|cases|cells|bp)\b)"
_LONE_DATE = _DATE + _UNIT
_SHAPES = {
    "a DOI": r"(?<![\d.])10\.\d{4,9}/[^\s\"\[]*[^\s\"\[.,;)]",
    "a reference": rf"{_DATE}\)?\s?[;,.]?\s{{0,2}}(?:{_PLACE})|{_DATE}\s?;\s?{_VOLUME}"
    rf"|{_VOLUME}(?:{_ISSUE}\s?[:,]\s?{_PAGES}|{_ISSUE}|\s?:\s?[a-z]?\d{{1,6}}\s?[-–]\s?[a-z]?\d{{1,6}})"
    r"|\d{2,4}:\s?\d{2,6}",
    "a volume, issue or page": rf"(?:vol(?:ume)?|issue|pages?|pp)\.?\s{{0,2}}{_PAGES}",
    "a PMID": r"pmc\d{5,8}|[1-9]\d{6,7}|(?<=pmid[: ])\d{1,8}|(?<=pmid: )\d{1,8}|^\d{5,6}(?=\s*$)",
    "a date": _LONE_DATE,
}
_ANY_SHAPE = "|".join(f"({shape})" for shape in _SHAPES.values())
_CITATION = re.compile(rf"(?=[\djfmasondvip])(?<![\w#-])(?<!\d\.)(?:{_ANY_SHAPE})(?!\w|-\w|\.\d)", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


class Citation(NamedTuple):
    start: int
    end: int
    reason: str
    is_date: bool


def find(query: str) -> Iterator[Span]:
    for start, end, reason, _ in found_in(query):
        yield Span(start, end, CITATION, reason=reason)
        yield Span(start, end, NOTHING)


def found_in(query: str) -> Iterator[Citation]:
    for found in _CITATION.finditer(query) if _DIGIT.search(query) else ():
        name, shape = list(_SHAPES.items())[(found.lastindex or 1) - 1]
        yield Citation(*found.span(), f"looks like {name}", is_date=shape == _LONE_DATE)


SOURCE = BuiltIn("Untagged citations", "Years, 2004;12(3):45-9, PMIDs and DOIs.", find, 70)
