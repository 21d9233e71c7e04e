"""Plays finished documents to a simulated annotator, by default a perfect one, as if they were still to do."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from annotator.text import Document, Label, Scheme, Span
from annotator.text.annotations import distinct
from annotator.text.divergence import Divergence
from annotator.text.prefetching import PREFETCHED
from preannotate.conflicts import resolve_conflicts
from preannotate.learner.prepared import PreparedDocument, among, has_label
from preannotate.learner.scores import Score, curve, total
from preannotate.learner.tokens import openings

AHEAD = PREFETCHED["reading"]["ahead"]  # documents that a browser holds, frozen, beyond the one that is open
Annotate = Callable[[tuple[Span, ...], tuple[Span, ...]], tuple[Span, ...]]  # from the shown and the right spans


class Method(Protocol):
    """A way of suggesting that can be replayed."""

    def suggest(self, doc: PreparedDocument, scheme: Scheme) -> tuple[Span, ...]: ...

    def learn(self, doc: PreparedDocument, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> None: ...


class Turn(NamedTuple):
    """One document of a replay."""

    document: Document
    shown: tuple[Span, ...]
    divergence: Divergence
    score: Score


class Point(Struct):
    """A point of the learning curve."""

    documents: int  # played so far
    actions_saved: float | None  # in the stretch that ends here
    cumulative: float | None


class Learned:
    """The learner, from a cold start."""

    def __init__(self) -> None:
        from preannotate.learner.learner import Learner

        self._learner = Learner()

    def suggest(self, doc: PreparedDocument, scheme: Scheme) -> tuple[Span, ...]:
        return self._learner.predictor.suggest(doc, scheme)

    def learn(self, doc: PreparedDocument, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> None:
        self._learner.learn(doc, final, scheme, shown=shown)


class Static:
    """The pipeline alone."""

    def suggest(self, doc: PreparedDocument, scheme: Scheme) -> tuple[Span, ...]:
        return doc.static

    def learn(self, doc: PreparedDocument, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> None:
        """Nothing changes a static pipeline."""


class Strings:
    """The usual recommender, for comparison: every phrase labelled before, with its latest label."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}
        self._openings: set[str] = set()

    def suggest(self, doc: PreparedDocument, scheme: Scheme) -> tuple[Span, ...]:
        known = [
            Span(*doc.tokens.offsets(*place), self._labels[key], source="strings", reason="labelled before")
            for place, key in doc.tokens.find(self._labels, self._openings)
            if has_label(doc.labels, self._labels[key])
        ]
        return resolve_conflicts([[*known, *doc.static]], Scheme(tuple(Label(name) for name in scheme.by_reference)))

    def learn(self, doc: PreparedDocument, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> None:
        for first, stop, label in doc.placed(span for span in final if not span.fragments):
            self._labels[key := doc.tokens.key(first, stop)] = label
            self._openings.update(openings([key]))


METHODS: dict[str, Callable[[], Method]] = {"learner": Learned, "strings": Strings, "static": Static}


def open_scheme(labels: Iterable[str]) -> Scheme:
    """For a corpus that comes without a scheme: any overlap is allowed, and the learner sees which ones people use."""
    return Scheme(tuple(Label(name, overlap="any") for name in sorted(set(labels))))


def replay(
    finished: Iterable[tuple[Document, PreparedDocument]],
    scheme: Scheme,
    method: Method,
    annotate: Annotate = lambda shown, right: right,
) -> Iterator[Turn]:
    """A document is learned only once it and those that a browser would hold ahead have their suggestions.

    The method learns what `annotate` makes of them, and is scored against the document's own spans.
    """
    waiting: deque[tuple[PreparedDocument, tuple[Span, ...], list[Span]]] = deque()
    for document, doc in finished:
        if len(waiting) > AHEAD:
            earlier, work, seen = waiting.popleft()
            method.learn(earlier, work, scheme, shown=seen)
        shown, final = method.suggest(doc, scheme), distinct(document.spans)
        waiting.append((doc, annotate(shown, final), among(doc.static, shown)))
        yield Turn(document, shown, Divergence.between(shown, final), Score.of(shown, doc.static, final))


def summary(turns: Sequence[Turn]) -> dict[str, Any]:
    """The figures of `diff` for a whole replay, and its learning curve."""
    stretches = curve([turn.score for turn in turns])
    so_far = [total(stretches[:stop]) for stop in range(1, len(stretches) + 1)]
    points = [
        Point(to.documents, own.learner_saved, to.learner_saved) for own, to in zip(stretches, so_far, strict=True)
    ]
    return sum((turn.divergence for turn in turns), Divergence()).figures() | {"documents": len(turns), "curve": points}
