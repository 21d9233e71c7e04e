"""The one place where conflicts between suggestions are resolved."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from operator import attrgetter

from annotator.text import Scheme, Span
from annotator.text.overlaps import clusters
from preannotate.sources import NOTHING

_FEW = 16  # spans that are simply compared each with each
_CELL = 64  # characters; among more, a span is compared only with those that reach into its cells
_READING_ORDER = attrgetter("start", "end", "label")

Apart = Container[tuple[str, str]]


def resolve_conflicts(
    ranks: Iterable[Iterable[Span]], scheme: Scheme, fixed: Sequence[Span] = (), apart: Apart = ()
) -> tuple[Span, ...]:
    """The spans that can stand together, in reading order.

    `ranks` holds the candidates of each priority, highest first. Within one the longer span wins, then the one given
    first. `fixed` spans always stay. `apart` holds the outer and inner labels that may nest but are not suggested so.
    """
    spans, rank_starts = list(fixed), []
    for rank in ranks:
        rank_starts.append(len(spans))
        spans += rank

    def precedence(at: int) -> tuple[int, int, int]:
        rank = bisect_right(rank_starts, at)  # 0 for the fixed ones
        return rank, rank and spans[at].start - spans[at].end, at

    kept: list[Span] = []
    for cluster in clusters(spans):
        if len(cluster) == 1:
            kept.append(spans[cluster[0]])
            continue
        winners: list[Span] = []
        cells: defaultdict[int, list[Span]] = defaultdict(list)
        for at in sorted(cluster, key=precedence):
            span = spans[at]
            near = [winners]
            if len(cluster) > _FEW:
                near = [cells[cell] for cell in range(span.start // _CELL, (span.end - 1) // _CELL + 1)]
            if at < len(fixed) or span.label == NOTHING or not _is_excluded(span, near, scheme, apart):
                for group in near if len(cluster) <= _FEW else [winners, *near]:
                    group.append(span)
        kept += sorted(winners, key=_READING_ORDER)
    return tuple([span for span in kept if span.label != NOTHING])


def _is_excluded(span: Span, near: list[list[Span]], scheme: Scheme, apart: Apart) -> bool:
    for group in near:
        for kept in group:
            if kept.overlaps(span) and (
                kept.label in (NOTHING, span.label)
                or scheme.conflict(kept, span)
                or _is_unwanted(kept, span, scheme, apart)
            ):
                return True
    return False


def _is_unwanted(kept: Span, span: Span, scheme: Scheme, apart: Apart) -> bool:
    """Nesting allows two labels on the same words, but a person would then have to remove one."""
    if kept.pieces == span.pieces:
        return not any((label := scheme.label_of(one)) and label.overlap == "any" for one in (kept, span))
    return ((kept.label, span.label) if kept.contains(span) else (span.label, kept.label)) in apart
