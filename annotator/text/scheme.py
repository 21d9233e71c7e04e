"""A project's labels, and how annotations that were stored before a merge or a renaming are read today."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, cast

from msgspec import Struct, structs

from annotator.text.annotations import A, Annotations, Kind, distinct
from annotator.text.overlaps import overlapping_pairs
from annotator.text.renaming import Renaming, combined, reworded
from annotator.text.span import Pieces, Span

# none: shares no character with another span. nest: may lie inside or around another nesting span. any: free.
Overlap = Literal["none", "nest", "any"]


class Attribute(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A field that the spans of a label can have, such as severity."""

    name: str
    values: tuple[str, ...] = ()  # empty for free text
    former_names: tuple[str, ...] = ()
    former_values: tuple[tuple[str, str], ...] = ()  # each with what it is called today

    def admits(self, value: str) -> bool:
        return not self.values or value in self.values

    def value_today(self, value: str) -> str:
        """The present spelling of a value that may have been renamed, or typed in another case."""
        known = {label_key(was): now for was, now in self.former_values} | {label_key(v): v for v in self.values}
        return known.get(label_key(value), value)


class Label(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A label of a scheme. One with `merged_into` is an alias: it is off the list, and its spans read as another's.

    Renaming attributes or values also leaves an alias behind, and the label goes on under a new id. A span's label id
    thus tells which names its attributes have, even if the same name has since been given to another attribute.
    """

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
    outdated: bool = False  # whether that is this same label, under a new id
    renamings: tuple[Renaming, ...] = ()  # what became of its attributes and values there
    other_had: tuple[Attribute, ...] | None = None  # the other label's attributes before the merge, for undoing it
    merges_undone: int = 0
    kind: Kind = "span"  # what it is a label of

    @property
    def reference(self) -> str:
        """What a span of this label carries."""
        return self.id or self.name

    def replace(self, **changes: Any) -> "Label":
        return structs.replace(self, **changes)

    def as_new(self) -> "Label":
        """A copy for another project, without what ties it to the one that it came from."""
        attributes = tuple(Attribute(attribute.name, attribute.values) for attribute in self.attributes)
        ties = {"id": "", "merged_into": "", "outdated": False, "renamings": (), "other_had": None, "merges_undone": 0}
        return self.replace(attributes=attributes, **ties)

    def admits(self, name: str, value: str) -> bool:
        attribute = self.attribute(name)
        return attribute is not None and attribute.admits(value)

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)

    @property
    def has_former_words(self) -> bool:
        return any(one.former_names or one.former_values for one in self.attributes)

    def in_todays_words(self, attributes: Mapping[str, str]) -> Mapping[str, str]:
        """Attributes from a rule or a file, with any former names and values replaced by today's."""
        if not attributes or not self.has_former_words:
            return attributes
        renamings = []
        for name, value in attributes.items():
            if meant := self._meant_by(name, value):
                renamings += [Renaming(name, meant.name), Renaming(name, meant.value_today(value), value)]
        return reworded(dict(attributes), renamings)

    def _meant_by(self, name: str, value: str) -> Attribute | None:
        """The attribute that has this name, unless only one that had it before can take the value."""
        key = _attribute_key(name)
        named = [one for one in self.attributes if _attribute_key(one.name) == key]
        named += [one for one in self.attributes if key in map(_attribute_key, one.former_names)]
        return min(named, key=lambda one: not one.admits(one.value_today(value)), default=None)

    def handed_on(self, span: Span) -> Span:
        """A span of this alias, as a span of the label that took over."""
        attributes = reworded(span.attributes, self.renamings) if self.renamings else span.attributes
        return structs.replace(span, label=self.merged_into, attributes=attributes)


def _attribute_key(name: str) -> str:
    return label_key(name.replace("_", " "))  # a pattern's group cannot have a space in its name


def label_key(name: str) -> str:
    """A name without its case and spacing, by which names are compared."""
    return " ".join(name.split()).casefold()


class Scheme(Struct, frozen=True, dict=True):
    """All the labels that a project has had: those in use, and the aliases that lead to them."""

    labels: tuple[Label, ...] = ()  # aliases stand in the order in which they became so

    @cached_property
    def active(self) -> tuple[Label, ...]:
        """The labels in use, in the lead's order."""
        return tuple(label for label in self.labels if not label.merged_into)

    @property
    def merged(self) -> tuple[Label, ...]:
        """The labels that were merged into others."""
        return tuple(label for label in self._aliases.values() if not label.outdated)

    @cached_property
    def _aliases(self) -> dict[str, Label]:
        return {label.reference: label for label in self.labels if label.merged_into}

    @cached_property
    def aliases(self) -> tuple[str, ...]:
        """Tells apart the ways in which stored spans have been read: it changes with each merge, undo and renaming."""
        return tuple(label.reference + "'" * label.merges_undone for label in self._aliases.values())

    @cached_property
    def by_reference(self) -> dict[str, Label]:
        """Today's label for every id, through any merge."""
        today = {label.reference: label for label in self.active}
        for reference, alias in reversed(self._aliases.items()):
            today[reference] = today[alias.merged_into]
        return {label.reference: today[label.reference] for label in self.labels}

    def latest(self, label_id: str) -> Label | None:
        """The label that has or had this id, even if it was merged."""
        label = self._aliases.get(label_id) or self.by_reference.get(label_id)
        while label and label.outdated:
            label = self._aliases.get(label.merged_into) or self.by_reference[label.merged_into]
        return label

    def renamings_of(self, label_id: str) -> tuple[Renaming, ...]:
        """The renamings that put this id out of date, if any did."""
        return self._aliases[label_id].renamings if label_id in self._aliases else ()

    def first_id(self, label: Label) -> str:
        """The id that a label had before any of its attributes was renamed."""
        earlier = (old for old, alias in self._aliases.items() if alias.outdated and self.latest(old) == label)
        return next(earlier, label.id)

    @cached_property
    def _by_name(self) -> dict[str, Label]:
        former = [(name, label) for label in self.labels for name in (*label.former_names, label.name)]
        current = [(label.name, label) for label in self.active]
        return {label_key(name): self.by_reference[label.reference] for name, label in former + current}

    def find(self, name: str) -> Label | None:
        """The label that has or once had this name, in any letter case and spacing."""
        return self._by_name.get(label_key(name))

    def resolved(self, stored: Annotations) -> Annotations:
        """Stored annotations with merges and renamings applied. Whatever reads them goes through this or `named`."""
        if not self._aliases:
            return stored
        return Annotations(
            self.resolved_spans(stored.spans),
            distinct(map(self.with_todays_ids, stored.relations)),
            distinct(map(self.with_todays_ids, stored.categories)),
        )

    def with_todays_ids(self, stored: A) -> A:
        """The annotation with today's label ids. Unlike `resolved`, it leaves a span's values as they are."""
        return cast(A, stored.relabelled(lambda label: self.by_reference[label].reference))

    def resolved_spans(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """`resolved`, for what keeps nothing but spans."""
        if not self._aliases:
            return tuple(spans)
        labels = self.by_reference
        twins: dict[tuple[Pieces, str], list[Span]] = {}
        for span in spans:
            twins.setdefault((span.pieces, labels[span.label].reference), []).append(span)
        return tuple(self._as_one(twins[key]) for key in sorted(twins))

    def _as_one(self, twins: Sequence[Span]) -> Span:
        """Spans on the same words that have the same label today, as one span with the values of all."""
        if len(twins) == 1:
            span = twins[0]
            while alias := self._aliases.get(span.label):
                span = alias.handed_on(span)
            return span
        held = {span.label: span for span in reversed(twins)}
        for reference, alias in self._aliases.items():
            if reference in held:
                span, other = alias.handed_on(held.pop(reference)), held.get(alias.merged_into)
                held[alias.merged_into] = combined(other, span, alias.name) if other else span
        [span] = held.values()
        return span

    def stands_for(self, seen: Span, twins: Sequence[Span]) -> list[Span]:
        """Which of the stored spans with its words and label a span from a browser means. None if it has changed since.

        That is all of them, unless the page is from before the merge that made them twins.
        """
        today, label = self._as_one([seen]), self.latest(seen.label)
        own = [span for span in twins if self.latest(span.label) is label] if twins[1:] else []
        for meant in (own, twins) if label and label.merged_into else (twins, own):
            if meant and (one := self._as_one(meant)).attributes == today.attributes and one.concept == today.concept:
                return list(meant)
        return []

    def named(self, stored: Annotations) -> Annotations:
        """Stored annotations with today's label names in the place of ids."""
        return self.resolved(stored).relabelled(self._names.__getitem__)

    def named_spans(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        return self.named(Annotations(tuple(spans))).spans

    @cached_property
    def _names(self) -> dict[str, str]:
        return {reference: label.name for reference, label in self.by_reference.items()}

    def from_file(self, spans: Iterable[Span], ids: Mapping[str, str]) -> tuple[Span, ...]:
        """A file's spans as they are stored, given the id for each of its labels that is wanted.

        The file may be from before a renaming or a merge: its values follow, and twins keep the values of both.
        """
        held: dict[tuple[Pieces, str], Span] = {}
        reworded_labels = self._with_former_words
        for given in spans:
            if given.label in ids:
                span = structs.replace(given, label=ids[given.label])
                if span.label in reworded_labels:
                    span = span.replace(attributes=dict(reworded_labels[span.label].in_todays_words(span.attributes)))
                if (first := held.setdefault(span.key, span)) is not span:
                    held[span.key] = combined(first, span, given.label)
        return tuple(held[key] for key in sorted(held))

    @cached_property
    def _with_former_words(self) -> dict[str, Label]:
        return {label.reference: label for label in self.active if label.has_former_words}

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
