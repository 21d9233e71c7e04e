"""The vote on the attributes and the concept of a span that is in the gold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from annotator.text import Span


def with_voted_details(span: Span, marks: Sequence[Span]) -> tuple[Span, list[str]]:
    """The span with the most given value of each attribute and of its concept, and the names of those that tie."""
    first = marks[0]
    for mark in marks:
        if mark.concept != first.concept or mark.attributes != first.attributes:
            break
    else:
        if first.attributes or first.concept:
            given = {name: value for name, value in sorted(first.attributes.items()) if value}
            span = span.replace(attributes=given, concept=first.concept)
        return span, []
    names = sorted({name for mark in marks for name in mark.attributes})
    values = {name: list(_most_given(mark.attributes.get(name, "") for mark in marks)) for name in names}
    concepts = list(_most_given(mark.concept for mark in marks))
    attributes = {name: most[0] for name, most in values.items() if len(most) == 1}
    tied = [name for name, most in (*values.items(), ("concept", concepts)) if len(most) > 1]
    return span.replace(attributes=attributes, concept=concepts[0] if len(concepts) == 1 else ""), tied


def _most_given(values: Iterable[str]) -> Iterator[str]:
    """The values with the most votes. Leaving a value empty is no vote."""
    votes = Counter(filter(None, values))
    return (value for value, count in votes.items() if count == max(votes.values()))
