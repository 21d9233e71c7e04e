"""A project's labels, and how annotations that were stored before a merge or a renaming are read today."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import cast

from msgspec import Struct

from annotator.text.annotations import TYPES, A, Annotation, Annotations, Kind, Relation, distinct, kind_of
from annotator.text.label import Group, Label, Overlap, label_key
from annotator.text.overlaps import overlapping_pairs
from annotator.text.relation_order import in_label_order
from annotator.text.renaming import Renaming, combined
from annotator.text.span import Pieces, Span


class Scheme(Struct, frozen=True, dict=True):
    """All the labels that a project has had: those in use, and the aliases that lead to them."""

    labels: tuple[Label, ...] = ()  # aliases stand in the order in which they became so

    @cached_property
    def active(self) -> tuple[Label, ...]:
        """The labels in use, in the lead's order."""
        return tuple(label for label in self.labels if not label.merged_into)

    @cached_property
    def of_kind(self) -> dict[Kind, tuple[Label, ...]]:
        """The labels in use for spans, for relations and for categories."""
        return {kind: tuple(label for label in self.active if label.kind == kind) for kind in TYPES}

    @property
    def span_labels(self) -> tuple[Label, ...]:
        return self.of_kind["span"]

    @property
    def has_only_spans(self) -> bool:
        return len(self.span_labels) == len(self.active)

    @property
    def noun(self) -> str:
        """What messages call a document's annotations. Someone who labels only spans is told only of spans."""
        return "spans" if self.has_only_spans else "annotations"

    @cached_property
    def groups(self) -> dict[Group, tuple[Label, ...]]:
        """The categories in use, by their group."""
        categories = self.of_kind["category"]
        return {one.group: tuple(other for other in categories if other.group == one.group) for one in categories}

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
    def reading(self) -> tuple[str, ...]:
        """`aliases`, for all layers: it also changes when a relation label loses or regains its direction."""
        return (*self.aliases, *(f"{reference}~" for reference in sorted(self._undirected)))

    @cached_property
    def _undirected(self) -> set[str]:
        return {label.reference for label in self.of_kind["relation"] if not label.directed}

    @cached_property
    def by_reference(self) -> dict[str, Label]:
        """Today's label for every id, through any merge. Where labels have no ids, `label_of` tells kinds apart."""
        today = {label.reference: label for label in (*self.active, *self.span_labels)}
        for reference, alias in reversed(self._aliases.items()):
            today[reference] = today[alias.merged_into]
        return {label.reference: today[label.reference] for label in self.labels}

    def label_of(self, annotation: Annotation) -> Label | None:
        """Today's label of an annotation, if the scheme has it."""
        label, kind = self.by_reference.get(annotation.label), kind_of(annotation)
        if label is None or label.kind == kind:
            return label
        return None if label.id else self.find(annotation.label, kind)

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
    def _by_name(self) -> dict[tuple[Kind, str], Label]:
        former = [(name, label) for label in self.labels for name in (*label.former_names, label.name)]
        current = [(label.name, label) for label in self.active]
        today = ((name, self.by_reference[one.reference] if one.merged_into else one) for name, one in former + current)
        return {(label.kind, label_key(name)): label for name, label in today}

    def find(self, name: str, kind: Kind = "span") -> Label | None:
        """The label of this kind that has or once had this name, in any letter case and spacing."""
        return self._by_name.get((kind, label_key(name)))

    def resolved(self, stored: Annotations) -> Annotations:
        """Stored annotations with merges and renamings applied. Whatever reads them goes through this or `named`."""
        if not self._aliases and not (stored.relations and self._undirected):
            return stored
        relations = zip(stored.relations, map(self.with_todays_ids, stored.relations), strict=True)
        return Annotations(
            self.resolved_spans(stored.spans),
            # A link between two spans that a merge has made one is out of sight until the merge is undone.
            distinct(today for own, today in relations if today.head != today.tail or own.head == own.tail),
            distinct(map(self.with_todays_ids, stored.categories)),
        )

    def with_todays_ids(self, stored: A) -> A:
        """The annotation with today's label ids. Unlike `resolved`, it leaves a span's values as they are.

        A relation without a direction is read from its earlier end, whichever way it was drawn.
        """
        today = stored.relabelled(lambda label: self.by_reference[label].reference) if self._aliases else stored
        if isinstance(today, Relation) and today.label in self._undirected:
            return cast(A, today.in_reading_order())
        return cast(A, today)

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
        """Stored annotations with today's label names in the place of ids, as pages and files show them."""
        return self.as_shown(self.resolved(stored)).relabelled(self._names.__getitem__)

    def as_shown(self, resolved: Annotations) -> Annotations:
        """With each relation that has no direction in the order of its From and To, where only one order fits."""
        if not resolved.relations or not self._undirected:
            return resolved
        return in_label_order(resolved, self.label_of, lambda label: self._names.get(label, label))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {reference: label.name for reference, label in self.by_reference.items()}

    def allows(self, relation: Relation) -> bool:
        """Whether its label may join its ends. Of concepts it asks only that they differ: they have no label."""
        label, (head, tail) = self.label_of(relation), relation.ends
        if label is None or head == tail:
            return False
        if isinstance(head, str) or isinstance(tail, str):
            return label.between == "concepts" and type(head) is type(tail)
        name = self._names.get
        return label.between == "spans" and label.joins(name(head[1], head[1]), name(tail[1], tail[1]))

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
