"""What adjudicators start from, and what their work becomes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from annotator.text import Annotations, Scheme, Span
from annotator.text.annotations import Annotation
from curation.gold.rules import reasons
from curation.gold.rules.votes import Candidate


def pool(candidates: Sequence[Candidate], *, with_concepts: bool = True) -> Annotations:
    """What an adjudicator is shown: each distinct annotation once, spans with the values that nobody contradicts.

    It depends on nothing but the set of annotations: not on who made them, or how many did.
    """
    spans, others = [], []
    for candidate in candidates:
        if not isinstance(span := candidate.annotation, Span):
            others.append(candidate.annotation)
            continue
        if given := values_given(candidate):
            span = span.replace(attributes={name: values[0] for name, values in given.items() if len(values) == 1})
        if with_concepts and len(concepts := concepts_given(candidate)) == 1:
            span = span.replace(concept=concepts[0])
        spans.append(span)
    return Annotations.of([*spans, *others]) if others else Annotations(tuple(spans))


def shows_concepts(scheme: Scheme, *, blind: bool) -> bool:
    """A concept id mostly comes from a dictionary, so a blind pool has none, unless relations are to join them."""
    return not blind or any(label.between == "concepts" for label in scheme.of_kind["relation"])


def values_given(candidate: Candidate[Span]) -> dict[str, list[str]]:
    """For each attribute, its distinct values; both in alphabetical order."""
    given: dict[str, list[str]] = {}
    for name, value in sorted(
        {item for mark in candidate.marks.values() if mark.attributes for item in mark.attributes.items()}
    ):
        if value:
            given.setdefault(name, []).append(value)
    return given


def concepts_given(candidate: Candidate[Span]) -> list[str]:
    return sorted({mark.concept for mark in candidate.marks.values()} - {""})


def differ(candidates: Iterable[Candidate], people: int) -> bool:
    """Whether any two of so many people differ in an annotation or an attribute, or in one span's concept."""
    return any(len(one.marks) < people or (isinstance(one.annotation, Span) and _in_values(one)) for one in candidates)


def _in_values(candidate: Candidate[Span]) -> bool:
    in_attributes = any(one.attributes != other.attributes for one, other in pairwise(candidate.marks.values()))
    return in_attributes or len(concepts_given(candidate)) > 1


def as_gold(decided: Annotations, pooled: Annotations, kind: str, by: str) -> Annotations:
    """The adjudicators' annotations, each with its reason. A span that was kept gets any concept that `pooled` has."""
    known = {one.key: one for one in pooled.all}

    def with_reason(one: Annotation) -> Annotation:
        kept = known.get(one.key)
        if isinstance(one, Span) and isinstance(kept, Span) and not one.concept:
            one = one.replace(concept=kept.concept)
        return reasons.because(one.bare(), kind, f"{'kept' if kept else 'added or changed'} by {by}")

    return decided.map(with_reason)
