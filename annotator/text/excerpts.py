"""Cuts a text to show it with its spans: into excerpts around some of them, and into segments to mark."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.text.span import Span

WHOLE_TEXT, CONTEXT, MOST_EXCERPTS = 500, 90, 6
LONGEST_WORD = 40


class Segment(NamedTuple):
    """A stretch of text within which no span, or fragment of one, begins or ends."""

    start: int
    end: int
    covering: list[int]  # the indexes of the spans on it, the outermost first


def segments(spans: Sequence[Span], start: int, end: int) -> Iterator[Segment]:
    """From `start` to `end` without a gap. A span that reaches beyond them still covers its part."""
    pieces = [(since, to, index) for index, span in enumerate(spans) for since, to in span.pieces]
    cuts = sorted({start, end, *(cut for since, to, _ in pieces for cut in (since, to) if start < cut < end)})
    waiting = sorted(pieces, key=lambda piece: (piece[0], -piece[1], piece[2]), reverse=True)
    begun: list[tuple[int, int, int]] = []
    for left, right in pairwise(cuts):
        while waiting and waiting[-1][0] <= left:
            begun.append(waiting.pop())
        begun = [piece for piece in begun if piece[1] > left]
        yield Segment(left, right, [index for _, _, index in begun])


def windows(text: str, wanted: Sequence[Span], every: Sequence[Span]) -> Sequence[tuple[int, int]]:
    """The start and end of each excerpt: a short text whole, or stretches around the wanted spans.

    None of them cuts through any span.
    """
    if len(text) <= WHOLE_TEXT:
        return [(0, len(text))]
    near = [around(text, span, CONTEXT) for span in wanted] or [whole_words(text, 0, WHOLE_TEXT)]
    joined = Span.over([*near, *((span.start, span.end) for span in every)], "").pieces
    return [piece for piece in joined if any(piece[0] <= start < piece[1] for start, _ in near)][:MOST_EXCERPTS]


def around(text: str, span: Span, reach: int) -> tuple[int, int]:
    return whole_words(text, span.start - reach, span.end + reach)


def whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """That stretch, kept within the text, and widened so that it cuts no word. Where no space is near, it does cut."""

    def edge(cut: int, step: int) -> int:
        near = range(cut, cut + step * LONGEST_WORD, step)
        return next((at for at in near if at in (0, len(text)) or text[at - 1].isspace() or text[at].isspace()), cut)

    return edge(max(0, start), -1), edge(min(len(text), end), 1)


def excerpt(text: str, spans: Iterable[Span], start: int, end: int) -> tuple[str, list[Span]]:
    """That stretch of the text, with "…" where it was cut, and the spans inside it at their new offsets."""
    before, after = "…" if start > 0 else "", "…" if end < len(text) else ""
    inside = [span.shifted(len(before) - start) for span in spans if start <= span.start and span.end <= end]
    return before + text[start:end] + after, inside
