"""The one place where conflicts between suggestions are settled."""

from collections import defaultdict
from collections.abc import Container, Iterable

from annotator.text import Scheme, Span
from preannotate.sources import NOTHING

_CELL = 64  # characters; a span is compared only with those that reach into its cells


def settle(
    ranks: Iterable[Iterable[Span]], scheme: Scheme, fixed: Iterable[Span] = (), apart: Container[tuple[str, str]] = ()
) -> tuple[Span, ...]:
    """The spans that can stand together, in reading order.

    `ranks` holds the candidates of each priority, highest first. Within one the longer span wins, then the one given
    first. `fixed` spans always stay. `apart` holds the outer and inner labels that may nest but are not suggested so.
    """
    kept: list[Span] = []
    cells: defaultdict[int, list[Span]] = defaultdict(list)
    for contested, spans in [(False, fixed), *((True, sorted(rank, key=_longest_first)) for rank in ranks)]:
        for span in spans:
            near = [cells[cell] for cell in range(span.start // _CELL, (span.end - 1) // _CELL + 1)]
            if contested and span.label and any(_excludes(one, span, scheme, apart) for cell in near for one in cell):
                continue
            kept.append(span)
            for cell in near:
                cell.append(span)
    return tuple(sorted((span for span in kept if span.label), key=lambda span: (span.start, span.end, span.label)))


def _longest_first(span: Span) -> int:
    return span.start - span.end


def _excludes(kept: Span, span: Span, scheme: Scheme, apart: Container[tuple[str, str]]) -> bool:
    if not kept.overlaps(span):
        return False
    if kept.label in (NOTHING, span.label) or scheme.conflict(kept, span):
        return True
    if ((kept.label, span.label) if kept.contains(span) else (span.label, kept.label)) in apart:
        return True
    # Nesting allows two labels on the same words, but a person would then have to remove one.
    return kept.pieces == span.pieces and all(scheme.by_reference[one.label].overlap != "any" for one in (kept, span))
