"""Parts of a long text, to show around some of its spans."""

from collections.abc import Iterable, Sequence

from annotator.text.span import Span

WHOLE_TEXT, CONTEXT, MOST_EXCERPTS = 500, 90, 6


def windows(text: str, wanted: Sequence[Span], every: Sequence[Span]) -> Sequence[tuple[int, int]]:
    """A short text whole, or stretches around the wanted spans. None of them cuts through any span."""
    if len(text) <= WHOLE_TEXT:
        return [(0, len(text))]
    near = [around(text, span, CONTEXT) for span in wanted] or [(0, WHOLE_TEXT)]
    joined = Span.over([*near, *((span.start, span.end) for span in every)], "").pieces
    return [piece for piece in joined if any(piece[0] <= start < piece[1] for start, _ in near)][:MOST_EXCERPTS]


def around(text: str, span: Span, reach: int) -> tuple[int, int]:
    return max(0, span.start - reach), min(len(text), span.end + reach)


def excerpt(text: str, spans: Iterable[Span], start: int, end: int) -> tuple[str, list[Span]]:
    before, after = "…" if start > 0 else "", "…" if end < len(text) else ""
    inside = [span.shifted(len(before) - start) for span in spans if start <= span.start and span.end <= end]
    return before + text[start:end] + after, inside
