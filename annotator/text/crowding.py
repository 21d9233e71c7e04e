"""Tells when spans are heaped on the same words, since their overlaps grow with the square of their number."""

from bisect import bisect_right
from collections.abc import Sequence
from math import comb

from annotator.text.span import Span

MOST_OVERLAPS = 200_000  # in one document: some 630 spans on one word


def crowded(spans: Sequence[Span]) -> bool:
    """Whether too many pairs of them overlap to go through one by one. A span reaches from its start to its end."""
    pairs = comb(len(spans), 2)
    if pairs <= MOST_OVERLAPS:
        return False
    ends = sorted(span.end for span in spans)
    apart = sum(bisect_right(ends, span.start) for span in spans)
    return pairs - apart > MOST_OVERLAPS
