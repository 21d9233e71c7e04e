"""What adjudicators start from, and what their work becomes."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from annotator.text import Scheme, Span
from metrics.measures.gold import reasons
from metrics.measures.gold.votes import Candidate, Labelled, candidates_of
from preannotate.settling import clusters


def pool(document: Labelled, *, blind: bool) -> tuple[Span, ...]:
    """Each distinct span once, in reading order, with the attributes that nobody contradicts.

    It depends on nothing but the set of spans: not on who made them, or how many did. A concept id mostly comes from
    a dictionary, so a blind pool has none.
    """
    return tuple(
        candidate.span.replace(
            attributes={name: values[0] for name, values in values_given(candidate).items() if len(values) == 1},
            concept="" if blind else _undisputed_concept(candidate),
        )
        for candidate in candidates_of(document).values()
    )


def values_given(candidate: Candidate) -> dict[str, list[str]]:
    """For each attribute, its distinct values; both in alphabetical order."""
    given: dict[str, list[str]] = {}
    for name, value in sorted({item for mark in candidate.marks.values() for item in mark.attributes.items()}):
        if value:
            given.setdefault(name, []).append(value)
    return given


def differs(document: Labelled) -> bool:
    """Whether any two people differ in a span or an attribute, or gave one span different concepts."""
    return any(
        len(candidate.marks) < len(document.spans)
        or any(one.attributes != other.attributes for one, other in combinations(candidate.marks.values(), 2))
        or len({mark.concept for mark in candidate.marks.values()} - {""}) > 1
        for candidate in candidates_of(document).values()
    )


def forbidden_pair(spans: Sequence[Span], scheme: Scheme) -> tuple[Span, Span] | None:
    """Two of the spans that the scheme does not allow together, if there are any."""
    pairs = (pair for cluster in clusters(list(spans)) for pair in combinations([spans[at] for at in cluster], 2))
    return next((pair for pair in pairs if scheme.conflict(*pair)), None)


def as_gold(decided: Iterable[Span], annotated: Labelled, kind: str, by: str, *, blind: bool) -> list[Span]:
    """The adjudicators' spans, each with its reason. Those kept from a blind pool get their concept back."""
    candidates = candidates_of(annotated)
    gold = []
    for span in decided:
        candidate = candidates.get(span.key)
        if candidate and blind and not span.concept:
            span = span.replace(concept=_undisputed_concept(candidate))
        gold.append(reasons.because(span.bare(), kind, f"{'kept' if candidate else 'added or changed'} by {by}"))
    return gold


def _undisputed_concept(candidate: Candidate) -> str:
    concepts = {mark.concept for mark in candidate.marks.values()} - {""}
    return concepts.pop() if len(concepts) == 1 else ""
