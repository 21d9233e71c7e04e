"""What a scheme asks of a document: the values that spans start with, and what must be there before it is finished."""

from collections.abc import Iterator

from annotator.text.annotations import Annotations
from annotator.text.label import Attribute, Group
from annotator.text.scheme import Scheme
from annotator.text.span import Span


def with_defaults(scheme: Scheme, stored: Annotations) -> Annotations:
    """The annotations, with its default for each attribute that a span lacks."""
    defaults = {label.reference: values for label in scheme.span_labels if (values := label.defaults)}

    def filled(span: Span) -> Span:
        label = scheme.latest(span.label)  # a merged label has none, so that undoing the merge gives its spans back
        if label is None or label.reference not in defaults:
            return span
        [today] = scheme.resolved_spans([span])
        lacking = {name: value for name, value in defaults[label.reference].items() if not today.attributes.get(name)}
        return today.replace(attributes=today.attributes | lacking) if lacking else span

    return stored.map_spans(filled) if defaults else stored


def has_requirements(scheme: Scheme) -> bool:
    return any(
        label.group.required or label.concept_ids == "required" or any(one.required for one in label.attributes)
        for label in scheme.active
    )


def missing_concepts(scheme: Scheme, resolved: Annotations) -> list[Span]:
    """The spans that need a concept id, or NIL, and have neither."""
    bare = (span for span in resolved.spans if not span.concept)
    return [span for span in bare if (label := scheme.label_of(span)) and label.concept_ids == "required"]


def missing_attributes(scheme: Scheme, resolved: Annotations) -> Iterator[tuple[Span, Attribute]]:
    """Each span with each required attribute that it lacks."""
    for span in resolved.spans:
        if label := scheme.label_of(span):
            yield from ((span, one) for one in label.attributes if one.required and not span.attributes.get(one.name))


def missing_groups(scheme: Scheme, resolved: Annotations) -> list[Group]:
    """The required groups of which the document has no category."""
    answered = {label.group for category in resolved.categories if (label := scheme.label_of(category))}
    return [group for group in scheme.groups if group.required and group not in answered]
