"""What a worksheet's log says of the effort in each layer. Time goes to the layer of the gesture that it led to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from annotator.text.annotations import Annotation, Relation
from annotator.text.layers import VALUE_LAYERS, Layer, spans_in, values_of
from annotator.text.scheme import Scheme
from annotator.text.span import Span

CONFIRMED: list[Layer] = ["concepts"]


class Effort(Struct):
    active_ms: int = 0
    verification_ms: int = 0
    lookups: int = 0
    gestures: int = 0
    edits: dict[tuple[str, str], int] = {}  # by label and kind

    def spend(self, other: "Effort", sign: int = 1) -> None:
        """Adds the other's time and look-ups, or takes them away."""
        self.active_ms = max(0, self.active_ms + sign * other.active_ms)
        self.verification_ms = max(0, self.verification_ms + sign * other.verification_ms)
        self.lookups += sign * other.lookups


def by_layer(events: Iterable[Sequence[Any]], whole: Effort, scheme: Scheme, main: Layer) -> dict[Layer, Effort]:
    """Shares out a worksheet's `whole` time, which becomes the spans' effort.

    Each event is its kind, its gesture's id, before, after and its two times. Derived edits are not among them.
    Spans keep all that did not lead to a relation or a category, such as the last look before submitting. An edit of an
    attribute or a concept is an edit of a span too. Where the `main` layer is not spans, it gets what they keep.
    """
    efforts: dict[Layer, Effort] = defaultdict(Effort, {"spans": whole})
    pending, gestures = Effort(), set()
    for kind, change, before, after, active_ms, verification_ms in events:
        pending.active_ms += active_ms
        pending.verification_ms += verification_ms
        if kind == "lookup":
            pending.lookups += 1
            whole.lookups += 1
        elif edited := after or before:
            key = scheme.by_reference[edited.label].reference, kind
            for layer in _layers_edited(kind, before, after, edited, scheme):
                effort = efforts[layer]
                effort.edits[key] = effort.edits.get(key, 0) + 1
                effort.gestures += (layer, change) not in gestures
                gestures.add((layer, change))
                if layer != "spans":
                    effort.spend(pending)
            pending = Effort()
        elif kind != "time":  # it led to a submit, a skip or taking one back
            pending = Effort()
    for layer, effort in efforts.items():
        if layer not in ("spans", *VALUE_LAYERS):
            whole.spend(effort, -1)
    if main != "spans":
        efforts[main].spend(whole)
    return dict(efforts)


def _layers_edited(
    kind: str, before: Annotation | None, after: Annotation | None, edited: Annotation, scheme: Scheme
) -> list[Layer]:
    if kind == "attribute" and isinstance(before, Span) and isinstance(after, Span):
        changed = [layer for layer in VALUE_LAYERS if values_of(before, layer) != values_of(after, layer)]
        # What changes no value confirms an id that was in doubt.
        return ["spans", *(layer for layer in changed or CONFIRMED if spans_in([after], layer, scheme))]
    return ["spans" if isinstance(edited, Span) else "relations" if isinstance(edited, Relation) else "categories"]
