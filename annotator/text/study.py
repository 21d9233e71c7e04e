"""The random choices of a study, all seeded: control documents, and suggestions of known quality."""

import random
from collections.abc import Sequence

from annotator.text.annotations import Annotation, Annotations, Category, End, Relation, distinct
from annotator.text.folding import WORD
from annotator.text.label_mapping import forbidden_relations
from annotator.text.scheme import Scheme
from annotator.text.span import Span, SpanKey


def control_positions(size: int, share: float, seed: str, person: int) -> set[int]:
    """The positions in a batch that its nth person does from scratch.

    Half are the same for everyone, which gives scratch agreement. The other half differ from person to person, so that
    others see those documents assisted, which shows anchoring.
    """
    generator = random.Random(seed)
    count = int(size * share + generator.random())  # rounded at random, so that small batches get their share too
    order = generator.sample(range(1, size + 1), size)
    common = (count + generator.randrange(2)) // 2
    own, rest = count - common, order[common:]
    return {*order[:common], *(rest[(person * own + step) % len(rest)] for step in range(own))}


def degraded(text: str, gold: Annotations, scheme: Scheme, quality: float, seed: str) -> Annotations:
    """The gold, with each annotation spoiled at a chance of 1 - quality: dropped, re-labelled, resized or misplaced.

    A relation also suffers with its ends: it follows a span that is resized or re-labelled, if it may, or else goes.
    """
    generator = random.Random(seed)
    became = _degraded_spans(text, gold.spans, scheme, quality, generator)
    spans = distinct(became.values())
    moves: dict[End, End | None] = {concept: None for span in gold.spans for concept in span.concepts}
    moves |= {concept: concept for span in spans for concept in span.concepts}
    moves |= {old.key: new.key if (new := became.get(old.key)) and new.overlaps(old) else None for old in gold.spans}
    right = {one.key for one in gold.all}
    shown: list[Annotation] = list(spans)
    for original in gold.relations:
        relation = original.bare().moved(moves)
        if relation and generator.random() >= quality:
            faults = [scheme.with_todays_ids(one) for one in _relation_faults(relation, spans, scheme, generator)]
            forbidden = {one.key for one in forbidden_relations(scheme, Annotations(spans, tuple(faults)))}
            wrong = [one for one in faults if one.key not in right and one.key not in forbidden]
            relation = generator.choice(wrong) if wrong else None
        if relation and (relation.key == original.key or scheme.allows(relation)):
            shown.append(scheme.with_todays_ids(relation))
    for category in gold.categories:
        if generator.random() < quality:
            shown.append(category.bare())
        else:
            group = scheme.groups[scheme.by_reference[category.label].group]
            others = [other for label in group if (other := Category(label.reference)).key not in right]
            shown += generator.sample(others, 1) if others and generator.randrange(2) else []
    return Annotations.of(shown)


def _relation_faults(
    relation: Relation, spans: Sequence[Span], scheme: Scheme, generator: random.Random
) -> list[Relation]:
    """The ways to spoil it by one kind of fault, drawn at random: none to drop it, a new label, reversed, a new end."""
    ends: list[End] = [span.key for span in spans]
    if isinstance(relation.head, str):
        ends = list(dict.fromkeys(concept for span in spans for concept in span.concepts))
    return generator.choice(
        [
            [],
            [relation.replace(label=label.reference) for label in scheme.of_kind["relation"]],
            [relation.reversed()],
            [relation.replace(**{side: end}) for side in ("head", "tail") for end in ends],
        ]
    )


def _degraded_spans(
    text: str, gold: Sequence[Span], scheme: Scheme, quality: float, generator: random.Random
) -> dict[SpanKey, Span]:
    """What becomes of each gold span that is not dropped."""
    words = [match.span() for match in WORD.finditer(text)]
    intact = [generator.random() < quality for _ in gold]
    result = {span.key: span.bare() for span, keep in zip(gold, intact, strict=True) if keep}
    for span in (span for span, keep in zip(gold, intact, strict=True) if not keep):
        labels = [label.reference for label in scheme.span_labels if label.reference != span.label]
        inner_ends = [end for _, end in words if span.start < end < span.end]
        next_end = next(([end] for _, end in words if end > span.end), [])
        faults = [
            [],
            [Span(span.start, span.end, label) for label in labels],
            [Span(span.start, end, span.label) for end in inner_ends or next_end],
            [Span(start, end, span.label) for start, end in words if end <= span.start or start >= span.end],
        ]
        if candidates := generator.choice(faults):
            spoiled = generator.choice(candidates)
            if not any(scheme.conflict(spoiled, other) for other in result.values()):
                result[span.key] = spoiled
    return result
