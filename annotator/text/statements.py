"""A document's relations as sentences, for pages that only show them: "metformin Has_Dose 500 mg"."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.text.annotations import Annotations, End
from annotator.text.label import Label
from annotator.text.scheme import Scheme
from annotator.text.span import Span


class Phrase(NamedTuple):
    """One end of a relation. A concept is called by its first mention, and has no words if it has none."""

    words: str
    label: Label | None  # of that span or mention
    concept: str = ""


class Statement(NamedTuple):
    label: Label
    ends: tuple[Phrase, Phrase]


def statements(text: str, annotations: Annotations, scheme: Scheme) -> Iterator[Statement]:
    """Each relation of annotations that are `resolved` already."""
    if not annotations.relations:
        return
    first_mentions = {concept: span for span in reversed(annotations.spans) for concept in span.concepts}

    def phrase(end: End) -> Phrase:
        span, concept = (first_mentions.get(end), end) if isinstance(end, str) else (Span.over(*end), "")
        return Phrase(span.quote(text), scheme.label_of(span), concept) if span else Phrase("", None, concept)

    for relation in scheme.as_shown(annotations).relations:
        if label := scheme.label_of(relation):
            yield Statement(label, (phrase(relation.head), phrase(relation.tail)))
