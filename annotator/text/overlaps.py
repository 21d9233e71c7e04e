"""Which of a document's spans share characters, found without comparing each with all the others."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from annotator.text.span import Span, SpanKey

_START = attrgetter("start")


def overlapping_pairs(spans: Iterable[Span]) -> Iterator[tuple[Span, Span]]:
    """Each pair of overlapping spans once, with the one that starts earlier first."""
    reaching: list[Span] = []
    for span in sorted(spans, key=_START):
        reaching = [other for other in reaching if other.end > span.start]
        for other in reaching:
            if other.overlaps(span):
                yield other, span
        reaching.append(span)


def clusters(spans: Sequence[Span]) -> Iterator[list[int]]:
    """The indices of the spans, grouped where they overlap. Most stand alone, and need no comparing."""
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


class SpanIndex:
    """The keys of a changing set of spans, to look up those near another.

    Spans of like length are listed together in order of their starts, so that one long span does not widen the
    search among the many short ones.
    """

    def __init__(self, keys: Iterable[SpanKey]) -> None:
        self._by_reach: dict[int, list[SpanKey]] = defaultdict(list)
        for key in sorted(keys):
            self._listed_with(key).append(key)

    def _listed_with(self, key: SpanKey) -> list[SpanKey]:
        length = key[0][-1][1] - key[0][0][0]
        return self._by_reach[1 << length.bit_length()]

    def add(self, key: SpanKey) -> None:
        insort(self._listed_with(key), key)

    def remove(self, key: SpanKey) -> None:
        listed = self._listed_with(key)
        del listed[bisect_left(listed, key)]

    def touching(self, key: SpanKey) -> Iterator[SpanKey]:
        """The keys of the spans that start before this one's end, and end after its start."""
        start, end = key[0][0][0], key[0][-1][1]
        for reach, listed in self._by_reach.items():
            first, last = (bisect_left(listed, at, key=lambda other: other[0][0][0]) for at in (start - reach, end))
            yield from (other for other in listed[first:last] if other[0][-1][1] > start)
