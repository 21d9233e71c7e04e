"""Plays finished documents to a perfect annotator, as if they were still to do."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from annotator.text import Document, Label, Scheme, Span
from annotator.text.annotations import distinct
from annotator.text.divergence import Divergence
from preannotate.conflicts import resolve_conflicts
from preannotate.learner.case import Case, among, has_label
from preannotate.learner.scores import Score, curve, total
from preannotate.learner.tokens import openings
from preannotate.pipeline import Pipeline

AHEAD = 3  # documents that a browser holds, frozen, beyond the one that is open
METHODS = ("learner", "strings", "static")


class Method(Protocol):
    def suggest(self, case: Case, scheme: Scheme) -> tuple[Span, ...]: ...

    def learn(self, case: Case, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> object: ...


class Turn(NamedTuple):
    document: Document
    shown: tuple[Span, ...]
    divergence: Divergence
    score: Score


class Point(Struct):
    documents: int  # played so far
    actions_saved: float | None  # in the stretch that ends here
    cumulative: float | None


class Static:
    def suggest(self, case: Case, scheme: Scheme) -> tuple[Span, ...]:
        return case.static

    def learn(self, case: Case, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> None:
        """Nothing changes a static pipeline."""


class Strings:
    """The usual recommender, for comparison: every phrase labelled before, with its latest label."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}
        self._openings: set[str] = set()

    def suggest(self, case: Case, scheme: Scheme) -> tuple[Span, ...]:
        known = [
            Span(*case.tokens.offsets(*place), self._labels[key], source="strings", reason="labelled before")
            for place, key in case.tokens.find(self._labels, self._openings)
            if has_label(case.labels, self._labels[key])
        ]
        return resolve_conflicts([[*known, *case.static]], Scheme(tuple(Label(name) for name in scheme.by_reference)))

    def learn(self, case: Case, final: Sequence[Span], scheme: Scheme, *, shown: Sequence[Span]) -> None:
        for first, stop, label in case.placed(span for span in final if not span.fragments):
            self._labels[key := case.tokens.key(first, stop)] = label
            self._openings.update(openings([key]))


def method_named(name: str) -> Method:
    if name != "learner":
        return Strings() if name == "strings" else Static()
    from preannotate.learner.learner import Learner

    return Learner()


def open_scheme(labels: Iterable[str]) -> Scheme:
    """For a corpus that comes without a scheme: any overlap is allowed, and the learner sees which ones people use."""
    return Scheme(tuple(Label(name, overlap="any") for name in sorted(set(labels))))


def cases(
    documents: Iterable[Document], pipeline: Pipeline, label_for: Callable[[str], str | None] = str
) -> Iterator[tuple[Document, Case]]:
    """`label_for` turns the pipeline's labels into the corpus's. A match that gets none is no suggestion."""
    remaining = iter(documents)
    while some := list(islice(remaining, 50)):
        for document, static in zip(some, pipeline.suggest([one.replace(spans=()) for one in some]), strict=True):
            own = distinct(span.replace(label=label) for span in static if (label := label_for(span.label)))
            yield document, Case(pipeline, document, own)


def replay(finished: Iterable[tuple[Document, Case]], scheme: Scheme, method: Method) -> Iterator[Turn]:
    waiting: deque[tuple[Case, tuple[Span, ...], list[Span]]] = deque()
    for document, case in finished:
        if len(waiting) > AHEAD:
            earlier, right, seen = waiting.popleft()
            method.learn(earlier, right, scheme, shown=seen)
        shown, final = method.suggest(case, scheme), distinct(document.spans)
        waiting.append((case, final, among(case.static, shown)))
        yield Turn(document, shown, Divergence.between(shown, final), Score.of(shown, case.static, final))


def summary(turns: Sequence[Turn]) -> dict[str, Any]:
    stretches = curve([turn.score for turn in turns])
    so_far = [total(stretches[:stop]) for stop in range(1, len(stretches) + 1)]
    points = [
        Point(to.documents, own.learner_saved, to.learner_saved) for own, to in zip(stretches, so_far, strict=True)
    ]
    return sum((turn.divergence for turn in turns), Divergence()).figures() | {"documents": len(turns), "curve": points}
