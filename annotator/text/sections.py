"""Finds the numbered sections of a medicine's summary of product characteristics (SPC) or leaflet."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from annotator.text.document import Section

HEADING = re.compile(
    r"([1-9]\d?(?:\.[1-9]\d?){0,3})(?:\.-?[ \t\xa0]*|[ \t\xa0]+)([¿¡]?[^\W\d_][^\r\n]{2,200})(?![^\r\n])"
)
_HEADING_LINE = re.compile(r"(?<![^\r\n])[ \t\f]{0,40}" + HEADING.pattern)
_ANNEX = re.compile(
    r"(?<![^\r\n])[ \t\f]{0,40}((?:ANEXO|ANNEX) [IVX]+|[AB]\. (?:ETIQUETADO|PROSPECTO|LABELLING|PACKAGE LEAFLET))"
    r"[ \t]*(?![^\r\n])"
)
# Headings that the European templates prescribe.
_PRODUCT_HEADING = re.compile(
    r"(?i)1 (nombre del medicamento|name of the medicinal|qué es .* para qué|what .* used for)"
    r"|4 (posibles efectos adversos|possible side effects)"
    r"|[456]\.\d (indicaciones|therapeutic ind|posolog|contraindica|advertencias|special (warn|prec)|interac|fertili"
    r"|reacciones adv|undesirable|sobredosis|overdose|propiedades farm|pharmaco[dk]|lista? (de|of) excip)"
)
SECTION_FIELDS = ("section", "Section", "SECTION", "sección", "Sección", "SECCIÓN", "seccion", "Seccion", "apartado")
_NUMBERED = re.compile(
    r"(?is)\s*(?:(?:section|secci[oó]n)\s+)?(\d{1,2}(?:[.,]\d{1,2}){0,3})(?![\d,])\.?\s*[-–:]?\s*(.*)"
)
# A numbered line counts as a heading if it belongs to the best-scoring chain of numbers through the text.
PLAIN_SCORE, SURE_SCORE, RESTART_COST, JUMP_COST = 1.0, 2.5, 2.5, 4.5


class _Candidate(NamedTuple):
    section: Section
    number: tuple[int, ...]
    end: int


class _Chain(NamedTuple):
    score: float
    last: Section | None = None
    before: Any = None  # the chain without its last heading


def find_sections(text: str) -> tuple[Section, ...]:
    """Numbered headings, as against numbered lists and tables of contents. An annex ends the section before it."""
    candidates = [
        _Candidate(Section(match.start(1), match[1], title), tuple(map(int, match[1].split("."))), match.end())
        for match in _HEADING_LINE.finditer(text)
        if is_title(match[1], title := " ".join(match[2].split()))
    ]
    sections = _best_chain(_outside_lists(candidates, text))
    # A trial's numbered criteria form a chain too.
    if not is_product_information(sections) and sum(map(_stands_out, sections)) < 2:
        return ()
    annexes = [Section(match.start(1), "", match[1]) for match in _ANNEX.finditer(text)]
    return tuple(sorted(sections + annexes, key=lambda section: section.start))


def is_title(number: str, title: str) -> bool:
    """Whether the words after a line's number read as a heading, and not as a sentence or a line of contents."""
    if not title.lstrip("¿¡")[0].isupper() or title.endswith((",", ";")) or re.search(r"\.{4}|[a-z]{3}\. [A-Z]", title):
        return False
    return (
        "." in number or title.isupper() or not title.endswith(".") or bool(_PRODUCT_HEADING.match(f"{number} {title}"))
    )


def is_product_information(sections: Iterable[Section]) -> bool:
    """Whether these are the sections of an SPC or a leaflet."""
    return any(_PRODUCT_HEADING.match(f"{section.number} {section.title}") for section in sections)


def _stands_out(section: Section) -> bool:
    return "." in section.number or (section.title.isupper() and bool(re.search(r"[^\W\d]{5}", section.title)))


def _outside_lists(candidates: list[_Candidate], text: str) -> Iterator[_Candidate]:
    """Rising numbers with no text between them are a list."""
    runs = [candidates[:1]]
    for previous, candidate in pairwise(candidates):
        if candidate.number > previous.number and not text[previous.end : candidate.section.start].strip():
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    for run in runs:
        if len(run) < 3 or (len(run) < 5 and len({len(candidate.number) for candidate in run}) > 1):
            yield from run


def _best_chain(candidates: Iterable[_Candidate]) -> list[Section]:
    best = _Chain(0)
    awaiting: dict[tuple[int, ...], _Chain] = {}  # the best chain that each number would continue
    for section, number, _ in candidates:
        options = [_Chain(0), best._replace(score=best.score - (RESTART_COST if number == (1,) else JUMP_COST))]
        before = max([*options, awaiting.get(number, options[0])], key=lambda chain: chain.score)
        sure = _stands_out(section) or is_product_information([section])
        chain = _Chain(before.score + (SURE_SCORE if sure else PLAIN_SCORE), section, before)
        for following in _followers(number):
            if following not in awaiting or chain.score > awaiting[following].score:
                awaiting[following] = chain
        best = max(best, chain, key=lambda chain: chain.score)
    sections = []
    while best.last:
        sections.append(best.last)
        best = best.before
    return sections[::-1]


def _followers(number: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """A few headings may be missing, as in an excerpt."""
    yield from ((*number, first) for first in range(1, 10))
    for depth, last in enumerate(number):
        for step in range(1, 10 if depth else 4):
            yield (*number[:depth], last + step)
            yield (*number[:depth], last + step, 1)


def section_in(meta: dict[str, Any]) -> Section | None:
    """The section that a column or a field names: "4.8", or "4.8 Reacciones adversas"."""
    value = next((meta[field] for field in SECTION_FIELDS if field in meta), None)
    match = _NUMBERED.fullmatch(str(value)) if isinstance(value, str | int | float) else None
    return Section(0, match[1].replace(",", "."), match[2].strip()) if match else None
