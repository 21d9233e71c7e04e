from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, structs

from annotator.text.overlaps import overlapping_pairs
from annotator.text.span import Span, distinct

# none: shares no character with another span. nest: may lie inside or around another nesting span. any: free.
Overlap = Literal["none", "nest", "any"]


class Attribute(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    values: tuple[str, ...] = ()  # empty for free text


class Label(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    id: str = ""  # given by the project and never reused; a scheme read from a file has none
    short: str = ""  # stands by the span where the name is long
    key: str = ""
    colour: str = ""
    definition: str = ""
    examples: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    overlap: Overlap = "none"
    exact_agreement: bool = False  # gold by rule needs the same offsets and attributes
    dictionary_check: bool = True  # whether dictionary precision and gold rule 2 apply
    former_names: tuple[str, ...] = ()
    merged_into: str = ""  # the id of the label that took over this one's spans

    @property
    def reference(self) -> str:
        """What a span of this label carries."""
        return self.id or self.name

    def replace(self, **changes: Any) -> "Label":
        return structs.replace(self, **changes)


def label_key(name: str) -> str:
    return " ".join(name.split()).casefold()


class Scheme(Struct, frozen=True, dict=True):
    labels: tuple[Label, ...] = ()

    @cached_property
    def active(self) -> tuple[Label, ...]:
        return tuple(label for label in self.labels if not label.merged_into)

    @cached_property
    def by_reference(self) -> dict[str, Label]:
        """Every id leads to today's label, through any merge."""
        own = {label.reference: label for label in self.labels}
        return {reference: own[label.merged_into or reference] for reference, label in own.items()}

    @cached_property
    def _by_name(self) -> dict[str, Label]:
        former = [(name, label) for label in self.labels for name in (*label.former_names, label.name)]
        current = [(label.name, label) for label in self.active]
        return {label_key(name): self.by_reference[label.reference] for name, label in former + current}

    def find(self, name: str) -> Label | None:
        """The label that has or once had this name, in any letter case and spacing."""
        return self._by_name.get(label_key(name))

    def resolved(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """Stored spans with merges applied. Everything that reads stored spans goes through this or `named`."""
        if len(self.active) == len(self.labels):
            return tuple(spans)
        return distinct(span.replace(label=self.by_reference[span.label].reference) for span in spans)

    def named(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """Stored spans with today's label names in the place of ids."""
        labels = self.by_reference
        return tuple(structs.replace(span, label=labels[span.label].name) for span in self.resolved(spans))

    def conflict(self, one: Span, other: Span) -> bool:
        """Whether the overlap rule forbids the two together. A label outside the scheme allows no overlap."""
        if not one.overlaps(other):
            return False
        if one.key == other.key:
            return True
        rules = {label.overlap if (label := self.by_reference.get(span.label)) else "none" for span in (one, other)}
        if "any" in rules:
            return False
        return "none" in rules or not (one.contains(other) or other.contains(one))

    def conflicts(self, spans: Iterable[Span]) -> Iterator[tuple[Span, Span]]:
        """The pairs of these spans that the overlap rule forbids."""
        return (pair for pair in overlapping_pairs(spans) if self.conflict(*pair))


def widen_overlaps(rules: dict[str, Overlap], spans: Iterable[Span]) -> None:
    """Widens the labels' overlap rules until they allow these spans, which are one person's."""
    for one, other in overlapping_pairs(spans):
        rule: Overlap = "nest" if one.contains(other) or other.contains(one) else "any"
        rules.update({name: rule for name in (one.label, other.label) if rules.get(name) != "any"})
