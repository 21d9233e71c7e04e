"""Turns a file's annotations, whose labels are names, into a project's, whose labels are ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import structs

from annotator.text.annotations import Annotations, End, Kind, Relation, distinct
from annotator.text.label import Group
from annotator.text.renaming import combined
from annotator.text.scheme import Scheme
from annotator.text.span import Span, SpanKey

LabelIds = Mapping[Kind, Mapping[str, str]]  # by kind, and by the name in the file


class LabelMapping:
    """Gives each of a file's labels an id of the scheme. What has a label without one is left out."""

    def __init__(self, scheme: Scheme, ids: LabelIds) -> None:
        self.scheme, self.ids = scheme, ids
        self._with_former_words = {label.reference: label for label in scheme.span_labels if label.has_former_words}

    def stored(self, given: Annotations) -> Annotations:
        """The annotations as they are stored. A relation keeps its order, and goes with a span that is left out."""
        spans = self._spans(given.spans)
        if not given.relations and not given.categories:
            return Annotations(spans)
        ids = self.ids["category"]
        categories = distinct(one.replace(label=ids[one.label]) for one in given.categories if one.label in ids)
        return Annotations(spans, distinct(filter(None, self._relations(given))), categories)

    def without_an_end(self, given: Annotations) -> int:
        """How many relations are wanted, and left out all the same."""
        return sum(relation is None for relation in self._relations(given))

    def _spans(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """The file may be from before a renaming or a merge: its values follow, and twins keep the values of both."""
        held: dict[SpanKey, Span] = {}
        ids, reworded_labels = self.ids["span"], self._with_former_words
        for given in spans:
            if given.label in ids:
                span = structs.replace(given, label=ids[given.label])
                if span.label in reworded_labels:
                    span = span.replace(attributes=dict(reworded_labels[span.label].in_todays_words(span.attributes)))
                if (first := held.setdefault(span.key, span)) is not span:
                    held[span.key] = combined(first, span, given.label)
        return tuple(held[key] for key in sorted(held))

    def _relations(self, given: Annotations) -> Iterator[Relation | None]:
        """Each that is wanted, or None if an end has gone or the two have become one span.

        A concept goes with its last mention, as in an edit.
        """
        ids, span_ids = self.ids["relation"], self.ids["span"]
        lost = {concept for span in given.spans if span.label not in span_ids for concept in span.concepts}
        if lost:
            lost -= {concept for span in given.spans if span.label in span_ids for concept in span.concepts}

        def moved(end: End) -> End | None:
            if isinstance(end, str):
                return None if end in lost else end
            return (end[0], span_ids[end[1]]) if end[1] in span_ids else None

        for relation in given.relations:
            if relation.label in ids:
                head, tail = moved(relation.head), moved(relation.tail)
                if head and tail and (head != tail or relation.head == relation.tail):
                    yield relation.replace(label=ids[relation.label], head=head, tail=tail)
                else:
                    yield None


def labels_at_ends(annotations: Annotations) -> Iterator[tuple[Relation, set[str], set[str]]]:
    """Each relation with the labels at its head and at its tail. A concept has those of its mentions, if any."""
    mentioned: dict[str, set[str]] = defaultdict(set)
    if any(isinstance(relation.head, str) for relation in annotations.relations):
        for span in {(span.concept, span.label): span for span in annotations.spans}.values():  # most are repeats
            for concept in span.concepts:
                mentioned[concept].add(span.label)
    for relation in annotations.relations:
        head, tail = relation.head, relation.tail
        heads = mentioned[head] if isinstance(head, str) else {head[1]}
        tails = mentioned[tail] if isinstance(tail, str) else {tail[1]}
        yield relation, heads, tails


def forbidden_relations(scheme: Scheme, stored: Annotations) -> Iterator[Relation]:
    """Those whose labels may not join their ends."""
    labels = scheme.by_reference
    for relation, heads, tails in labels_at_ends(stored):
        if not scheme.allows(relation):
            yield relation
        elif isinstance(relation.head, str):  # `allows` cannot know the labels of a concept's mentions
            pairs = [(labels[head].name, labels[tail].name) for head in heads for tail in tails]
            if pairs and not any(labels[relation.label].joins(*pair) for pair in pairs):
                yield relation


def overfull_groups(scheme: Scheme, annotations: Annotations, *, by_name: bool = False) -> list[Group]:
    """The groups that take one category, and of which there are several here."""
    labels = (scheme.find(one.label, "category") if by_name else scheme.label_of(one) for one in annotations.categories)
    uses = Counter(label.group for label in labels if label)
    return [group for group, count in uses.items() if group.one_of and count > 1]
