"""The random choices of a study, all seeded: control documents, and suggestions of known quality."""

import random
from collections.abc import Sequence

from annotator.text.folding import WORD
from annotator.text.scheme import Scheme
from annotator.text.span import Span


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


def degraded(text: str, gold: Sequence[Span], scheme: Scheme, quality: float, seed: str) -> tuple[Span, ...]:
    """The gold, with each span spoiled at a chance of 1 - quality: dropped, re-labelled, resized or put elsewhere."""
    generator = random.Random(seed)
    words = [match.span() for match in WORD.finditer(text)]
    intact = [generator.random() < quality for _ in gold]
    result = [span.bare() for span, keep in zip(gold, intact, strict=True) if keep]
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
            if not any(scheme.conflict(spoiled, other) for other in result):
                result.append(spoiled)
    return tuple(sorted(result, key=lambda span: span.key))
