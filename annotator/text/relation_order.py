"""The order in which pages and files give the ends of a relation without a direction: its From, and then its To."""

from collections.abc import Callable

from annotator.text.annotations import Annotations, End, Relation, distinct
from annotator.text.label import Label


def in_label_order(
    annotations: Annotations, label_of: Callable[[Relation], Label | None], name_of: Callable[[str], str] = str
) -> Annotations:
    """With each such relation turned that fits its label only the other way round. `name_of` names a span's label."""
    either_way = {
        relation.key: label
        for relation in annotations.relations
        if (label := label_of(relation)) and not label.directed and label.heads != label.tails
    }
    if not either_way:
        return annotations
    mentioned: dict[str, set[str]] = {}
    for span in annotations.spans:
        for concept in span.concepts:
            mentioned.setdefault(concept, set()).add(name_of(span.label))

    def fits(end: End, allowed: tuple[str, ...]) -> bool:
        names = mentioned.get(end) if isinstance(end, str) else {name_of(end[1])}
        return not names or not allowed or not names.isdisjoint(allowed)

    def turned(relation: Relation) -> Relation:
        label = either_way.get(relation.key)
        ways = (relation, relation.reversed())
        return next(
            (one for one in ways if label and fits(one.head, label.heads) and fits(one.tail, label.tails)), relation
        )

    return Annotations(annotations.spans, distinct(map(turned, annotations.relations)), annotations.categories)
