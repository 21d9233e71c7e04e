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
    return span.replace(concept=best.concept, reason=f"{span.reason}; {why}" if span.reason else why)


def filled(linker: Linker, document: Document, *, only_sure: bool = False) -> tuple[Span, ...]:
    """The document's spans, with an id for those that have none. `only_sure` is for where no doubt can be shown."""
    return tuple(
        with_id(span, [one for one in ranked if one.is_sure or not only_sure])
        for span, ranked in zip(document.spans, linker.rank_all(document), strict=True)
    )
