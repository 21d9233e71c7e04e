"""Writes the linker's first candidates into spans."""

from collections.abc import Sequence

from annotator.text import Document, Span
from preannotate.linker.linker import Candidate, Linker

IN_DOUBT = "its id is in doubt"
HOPELESS = 0.03  # a guess below this is only in the way


def with_id(span: Span, ranked: Sequence[Candidate]) -> Span:
    """The span with its first candidate, unless that is hopeless. Its reason says why, and whether that is in doubt."""
    if not ranked or ranked[0].score < HOPELESS:
        return span
    best = ranked[0]
    why = f"{'its id' if best.is_sure else IN_DOUBT}: {best.reason}"
    reason = f"{span.reason}; {why}" if span.reason else why
    return span.replace(concept=best.concept, doubt=not best.is_sure, reason=reason)


def filled(linker: Linker, document: Document) -> tuple[Span, ...]:
    """The document's spans, with an id for those that have none."""
    return tuple(map(with_id, document.spans, linker.rank_all(document)))
