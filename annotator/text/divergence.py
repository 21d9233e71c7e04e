"""How far the annotations that were kept are from those that were shown, and the actions that lie between."""

from collections.abc import Iterable

from msgspec import Struct, structs

from annotator.text.annotations import A, Annotations
from annotator.text.layer_pairing import pair_shown
from annotator.text.layers import NO_SCHEME, TRAITS, VALUE_LAYERS, Layer
from annotator.text.pairing import Pairing, pair_for_divergence
from annotator.text.scheme import Scheme


class Divergence(Struct, frozen=True, gc=False):
    """Counts that add: `sum(divergences, Divergence())` is a corpus's.

    The names are those of Névéol et al. (2011): `category` counts other labels, and `span` other boundaries.
    In a layer of values, `span` counts those that were changed, and also goes by `changed`.
    """

    unchanged: int = 0
    category: int = 0
    span: int = 0
    additions: int = 0
    removals: int = 0

    @classmethod
    def between(cls, shown: Iterable[A], final: Iterable[A]) -> "Divergence":
        return cls.of(pair_for_divergence(shown, final))

    @classmethod
    def in_layer(cls, layer: Layer, shown: Annotations, final: Annotations, scheme: Scheme = NO_SCHEME) -> "Divergence":
        """One action for each value to set, change or clear, and for each relation or category to add or remove."""
        return cls.of(pair_shown(layer, shown, final, scheme))

    @classmethod
    def of(cls, pairing: Pairing) -> "Divergence":
        return cls(
            unchanged=len(pairing.identical),
            category=len(pairing.relabelled),
            span=len(pairing.boundary),
            additions=len(pairing.only_second),
            removals=len(pairing.only_first),
        )

    def __add__(self, other: "Divergence") -> "Divergence":
        return Divergence(*map(sum, zip(structs.astuple(self), structs.astuple(other), strict=True)))

    @property
    def changed(self) -> int:
        return self.span

    @property
    def shown(self) -> int:
        return self.unchanged + self.category + self.span + self.removals

    @property
    def final(self) -> int:
        return self.unchanged + self.category + self.span + self.additions

    @property
    def actions(self) -> int:
        """A change of label counts twice, as a removal and an addition (Névéol et al. 2011)."""
        return 2 * self.category + self.span + self.additions + self.removals

    @property
    def actions_saved(self) -> float | None:
        """Against marking every final span from scratch. Negative where the suggestions cost more than they gave."""
        return 1 - self.actions / self.final if self.final else None

    def figures(self, layer: Layer = "spans") -> dict[str, int | float | None]:
        counts = ("unchanged", *changes_in(layer), "additions", "removals")
        return {name: getattr(self, name) for name in (*counts, "shown", "final", "actions", "actions_saved")}


def changes_in(layer: Layer) -> tuple[str, ...]:
    """The counts of a Divergence that tell, in this layer, how something was kept but changed."""
    return ("changed",) if layer in VALUE_LAYERS else ("category", "span") if layer == "spans" else ("category",)


def headings(layer: Layer) -> dict[str, str]:
    """For `Divergence.figures`."""
    other_label = "Category differences" if layer == "spans" else "Other label"
    changes = {"category": other_label, "span": "Span differences", "changed": "Changed"}
    return {
        "documents": "Documents",
        "shown": f"Suggested {TRAITS[layer].many}",
        "final": f"Final {TRAITS[layer].many}",
        "unchanged": "Unchanged",
        **{name: changes[name] for name in changes_in(layer)},
        "additions": "Additions",
        "removals": "Removals",
        "actions": "Actions",
    }
