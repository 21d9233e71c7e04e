"""What adjudicators start from, and what their work becomes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from annotator.text import Annotations, Scheme, Span
from annotator.text.annotations import Annotation
from annotator.text.layers import asks_for_id
from curation.gold.rules import reasons
from curation.gold.rules.details import spelt_alike, with_parts
from curation.gold.rules.votes import Candidate


def pool(candidates: Sequence[Candidate], scheme: Scheme, *, blind: bool = False) -> Annotations:
    """What an adjudicator is shown: each distinct annotation once, spans with the values that nobody contradicts.

    It depends on nothing but the set of annotations: not on who made them, or how many did.
    """
    spans, others = [], []
    with_all_ids = shows_all_ids(scheme, blind=blind)
    for candidate in candidates:
        if not isinstance(span := candidate.annotation, Span):
            others.append(candidate.annotation)
            continue
        if given := values_given(candidate):
            span = span.replace(attributes={name: values[0] for name, values in given.items() if len(values) == 1})
        if len(concepts := concepts_given(candidate)) == 1 and (with_all_ids or asks_for_id(scheme, span)):
            span = span.replace(concept=concepts[0])
        spans.append(span)
    return Annotations.of([*spans, *others]) if others else Annotations(tuple(spans))


def shows_all_ids(scheme: Scheme, *, blind: bool) -> bool:
    """An id that no label asks for tells of a dictionary, so a blind pool hides it, unless relations join concepts."""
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
    given = sorted({mark.concept for mark in candidate.marks.values()} - {""})
    if len(given) > 1:
        return sorted(set(spelt_alike(candidate.marks.values())) - {""})
    return given


def disputed_concepts(candidate: Candidate[Span], scheme: Scheme) -> list[str]:
    """The concepts given, if they differ. Where the label asks for one, giving none differs too, as an empty one."""
    given = concepts_given(candidate)
    if (
        given
        and not all(mark.concept for mark in candidate.marks.values())
        and asks_for_id(scheme, candidate.annotation)
    ):
        return [*given, ""]
    return given if len(given) > 1 else []


def awaiting_ids(decided: Annotations, candidates: Iterable[Candidate], scheme: Scheme) -> list[Span]:
    """The spans that were kept with no id, though their label asks for one and people gave them different ones."""
    bare = {span.key: span for span in decided.spans if not span.concept and asks_for_id(scheme, span)}
    kept = (one for one in candidates if one.annotation.key in bare)
    return [bare[one.annotation.key] for one in kept if len(concepts_given(one)) > 1]


def differ(candidates: Iterable[Candidate], people: int, scheme: Scheme) -> bool:
    """Whether any two of so many people differ in an annotation or an attribute, or in one span's concept."""
    return any(
        len(one.marks) < people or (isinstance(one.annotation, Span) and _in_values(one, scheme)) for one in candidates
    )


def _in_values(candidate: Candidate[Span], scheme: Scheme) -> bool:
    in_attributes = any(one.attributes != other.attributes for one, other in pairwise(candidate.marks.values()))
    return in_attributes or bool(disputed_concepts(candidate, scheme))


def with_known_parts(gold: Annotations, candidates: Iterable[Candidate]) -> Annotations:
    """`with_parts` for each span of gold that came from a pool."""
    known = {one.annotation.key: one.marks.values() for one in candidates}
    return gold.map_spans(lambda span: with_parts(span, known.get(span.key, ())) if span.concept else span)


def as_gold(decided: Annotations, pooled: Annotations, kind: str, by: str) -> Annotations:
    """The adjudicators' annotations, each with its reason. A span that was kept gets any concept that `pooled` has."""
    known = {one.key: one for one in pooled.all}

    def with_reason(one: Annotation) -> Annotation:
        kept = known.get(one.key)
        if isinstance(one, Span) and isinstance(kept, Span) and not one.concept:
            one = one.replace(concept=kept.concept)
        return reasons.because(one.bare(), kind, f"{'kept' if kept else 'added or changed'} by {by}")

    return decided.map(with_reason)
