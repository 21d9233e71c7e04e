"""Writes the linker's first candidates into spans."""

from collections.abc import Iterable, Mapping, Sequence

from annotator.text import Document, Span
from annotator.text.concepts import canonical
from annotator.text.span import SpanKey
from preannotate.linker.linker import Candidate, Linker
from preannotate.pipeline import Pipeline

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


def stated_ids(pipeline: Pipeline, static: Iterable[Span]) -> dict[SpanKey, str]:
    """The ids that a rule, a model or a lead gave. A dictionary's is only that of any entry with that name."""
    by_name = {one.name for one in pipeline.dictionaries if not one.by_hand}
    return {span.key: canonical(span.concept) for span in static if span.concept and span.source not in by_name}


def relinked(linker: Linker, document: Document, stated: Mapping[SpanKey, str]) -> tuple[Span, ...]:
    """The document's spans. Those of the linker's labels get their `stated` id, or else the linker's."""
    own = tuple(one.replace(concept=stated.get(one.key, "")) for one in document.spans if one.label in linker.labels)
    linked = {span.key: span for span in filled(linker, document.replace(spans=own))}
    return tuple(linked.get(span.key, span) for span in document.spans)
