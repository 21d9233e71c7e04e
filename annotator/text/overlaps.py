"""Which of a document's spans share characters, found in one sweep along the text."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from annotator.text.span import Span

_START = attrgetter("start")


def overlapping_pairs(spans: Iterable[Span]) -> Iterator[tuple[Span, Span]]:
    """Each such pair once, with the span that starts earlier first."""
    reaching: list[Span] = []
    for span in sorted(spans, key=_START):
        reaching = [other for other in reaching if other.end > span.start]
        for other in reaching:
            if other.overlaps(span):
                yield other, span
        reaching.append(span)


def clusters(spans: Sequence[Span]) -> Iterator[list[int]]:
    """The places of the spans, grouped where they overlap. Most stand alone, and need no comparing."""
    cluster: list[int] = []
    reach = -1
    for at in sorted(range(len(spans)), key=[span.start for span in spans].__getitem__):
        span = spans[at]
        if span.start < reach or not cluster:
            cluster.append(at)
        else:
            yield cluster
            cluster = [at]
        if span.end > reach:
            reach = span.end
    if cluster:
        yield cluster
