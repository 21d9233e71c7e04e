"""What adjudicators start from, and what their work becomes."""

from collections.abc import Iterable
from itertools import pairwise

from annotator.text import Span
from curation.gold.rules import reasons
from curation.gold.rules.votes import Candidate, MarkedText, candidates_of


def pool(candidates: Iterable[Candidate[Span]], *, blind: bool) -> tuple[Span, ...]:
    """The spans that an adjudicator is shown: each distinct one once, with the attributes that nobody contradicts.

    It depends on nothing but the set of spans: not on who made them, or how many did. A concept id mostly comes from a
    dictionary, so a blind pool has none.
    """
    spans = []
    for candidate in candidates:
        span = candidate.annotation
        if given := values_given(candidate):
            span = span.replace(attributes={name: values[0] for name, values in given.items() if len(values) == 1})
        if not blind and (concept := _undisputed_concept(candidate)):
            span = span.replace(concept=concept)
        spans.append(span)
    return tuple(spans)


def values_given(candidate: Candidate[Span]) -> dict[str, list[str]]:
    """For each attribute, its distinct values; both in alphabetical order."""
    given: dict[str, list[str]] = {}
    for name, value in sorted(
        {item for mark in candidate.marks.values() if mark.attributes for item in mark.attributes.items()}
    ):
        if value:
            given.setdefault(name, []).append(value)
    return given


def differ(candidates: Iterable[Candidate[Span]], people: int) -> bool:
    """Whether any two of so many people differ in a span or an attribute, or gave one span different concepts."""
    return any(
        len(candidate.marks) < people
        or any(one.attributes != other.attributes for one, other in pairwise(candidate.marks.values()))
        or len({mark.concept for mark in candidate.marks.values()} - {""}) > 1
        for candidate in candidates
    )


def as_gold(decided: Iterable[Span], annotated: MarkedText, kind: str, by: str, *, blind: bool) -> list[Span]:
    """The adjudicators' spans, each with its reason. Those kept from a blind pool get their concept back."""
    candidates = {candidate.annotation.key: candidate for candidate in candidates_of(annotated.spans)}
    gold = []
    for span in decided:
        candidate = candidates.get(span.key)
        if candidate and blind and not span.concept:
            span = span.replace(concept=_undisputed_concept(candidate))
        gold.append(reasons.because(span.bare(), kind, f"{'kept' if candidate else 'added or changed'} by {by}"))
    return gold


def _undisputed_concept(candidate: Candidate[Span]) -> str:
    concepts = {mark.concept for mark in candidate.marks.values()} - {""}
    return concepts.pop() if len(concepts) == 1 else ""
