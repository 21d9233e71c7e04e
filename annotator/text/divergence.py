"""How far the annotations that were kept are from those that were shown, and the actions that lie between."""

from collections.abc import Iterable

from msgspec import Struct, structs

from annotator.text.annotations import A
from annotator.text.pairing import Pairing, pair_for_divergence


class Divergence(Struct, frozen=True, gc=False):
    """Counts that add: `sum(divergences, Divergence())` is a corpus's.

    The names are those of Névéol et al. (2011): `category` counts other labels, and `span` other boundaries.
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

    def figures(self) -> dict[str, int | float | None]:
        derived = {name: getattr(self, name) for name in ("shown", "final", "actions", "actions_saved")}
        return structs.asdict(self) | derived


HEADINGS = {  # of `Divergence.figures`
    "documents": "Documents",
    "shown": "Suggested spans",
    "final": "Final spans",
    "unchanged": "Unchanged",
    "category": "Category differences",
    "span": "Span differences",
    "additions": "Additions",
    "removals": "Removals",
    "actions": "Actions",
}
