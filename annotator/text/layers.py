"""The five things that work can be measured on. Each is a set of items that have a key, read off `Annotations`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from annotator.text.annotations import Annotation, Annotations, Kind
from annotator.text.label import Label
from annotator.text.scheme import Scheme
from annotator.text.span import Pieces, Span, SpanKey

Layer = Literal["spans", "concepts", "attributes", "relations", "categories"]


class Traits(NamedTuple):
    kind: Kind  # of the labels that its items have
    one: str  # what an item is called
    many: str


TRAITS: dict[Layer, Traits] = {
    "spans": Traits("span", "span", "spans"),
    "concepts": Traits("span", "concept id", "concept ids"),
    "attributes": Traits("span", "value", "values"),
    "relations": Traits("relation", "relation", "relations"),
    "categories": Traits("category", "category", "categories"),
}
VALUE_LAYERS: tuple[Layer, ...] = ("concepts", "attributes")  # their items are parts of a span


class Value(Struct, frozen=True, gc=False):
    """One attribute of a span, or its concept, which has no name. It goes by the span's label."""

    span: SpanKey
    name: str
    value: str
    source: str = ""  # of the span
    entry: str = ""

    @property
    def label(self) -> str:
        return self.span[1]

    @property
    def key(self) -> tuple[tuple[Pieces, str, str], str]:
        return (self.span[0], self.name, self.value), self.label

    def quote(self, text: str) -> str:
        return Span.over(*self.span).quote(text)


Item = Annotation | Value


def items(annotations: Annotations, layer: Layer) -> Sequence[Item]:
    """What a document has in one layer."""
    if layer in VALUE_LAYERS:
        return [
            Value(span.key, name, value, span.source, span.entry)
            for span in annotations.spans
            if span.attributes or span.concept
            for name, value in values_of(span, layer).items()
        ]
    return annotations.layer(TRAITS[layer].kind)


def values_of(span: Span, layer: Layer) -> dict[str, str]:
    """By name. Ids that "|" joins are one value, in whatever order, and so is "looked, and there is none"."""
    if layer == "attributes":
        return span.attributes
    return {"": "|".join(sorted(set(span.concept.split("|"))))} if span.concept else {}


def labels_in(scheme: Scheme, layer: Layer) -> Sequence[Label]:
    """The labels that a layer's items can have."""
    labels = scheme.of_kind[TRAITS[layer].kind]
    return [label for label in labels if label.attributes] if layer == "attributes" else labels


def layers_of(scheme: Scheme) -> list[Layer]:
    """The layers that a project labels, the main one first.

    A dictionary gives its suggestions concept ids unasked, so these are a layer only where relations join concepts.
    """
    about_concepts = any(label.between == "concepts" for label in scheme.of_kind["relation"])
    found = [layer for layer in TRAITS if labels_in(scheme, layer) and (layer != "concepts" or about_concepts)]
    return found or ["spans"]
