"""The concept ids that annotations hold."""

from annotator.text.annotations import Annotations


def ids_in(*annotations: Annotations) -> set[str]:
    """Each single id of a span, or at the end of a relation."""
    of_spans = {id for own in annotations for span in own.spans if span.concept for id in span.concepts}
    return of_spans | {end for own in annotations for one in own.relations for end in one.ends if isinstance(end, str)}
