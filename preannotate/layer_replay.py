"""Plays finished documents to a perfect annotator who is given the spans, and has one other layer to do."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from annotator.text import Annotations, Document
from annotator.text.annotations import distinct
from annotator.text.concepts import canonical
from annotator.text.divergence import Divergence
from annotator.text.layers import Layer
from preannotate.learner.replay import AHEAD


class Share(NamedTuple):
    """A figure that only one layer has."""

    name: str  # in JSON
    heading: str
    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None


class LayerMethod(Protocol):
    """A way of suggesting one layer."""

    def suggest(self, bare: Document) -> Annotations:
        """The document's spans, with what is suggested for this layer."""

    def mark(self, final: Document) -> None:
        """Notes for `shares` how the last suggestions did, and learns nothing."""

    def learn(self, final: Document) -> None: ...

    def shares(self) -> list[Share]: ...


class LayerTurn(NamedTuple):
    shown: Document
    divergence: Divergence


def replay_layer(finished: Iterable[Document], layer: Layer, method: LayerMethod) -> Iterator[LayerTurn]:
    """As for spans, a document is learned only once those that a browser would hold ahead have their suggestions."""
    waiting: deque[Document] = deque()
    for document in finished:
        if len(waiting) > AHEAD:
            method.learn(waiting.popleft())
        final = document.replace(
            spans=distinct(span.replace(concept=canonical(span.concept)) for span in document.spans)
        )
        bare = final.annotated(Annotations(tuple(span.key_only() for span in final.spans)), annotator="")
        shown = method.suggest(bare)
        method.mark(final)
        waiting.append(final)
        yield LayerTurn(bare.annotated(shown), Divergence.in_layer(layer, shown, final.annotations))


def layer_summary(turns: Sequence[LayerTurn], layer: Layer, method: LayerMethod) -> dict[str, Any]:
    """The figures of `diff` for a whole replay, and the layer's own."""
    figures = sum((turn.divergence for turn in turns), Divergence()).figures(layer)
    return figures | {"documents": len(turns), "layer": layer} | {one.name: one.value for one in method.shares()}
