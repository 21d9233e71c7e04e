"""The vote on the attributes and the concept of a span that is in the gold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from annotator.text import Scheme, Span
from annotator.text.concepts import agreement_key
from annotator.text.layers import asks_for_id
from curation.gold.rules import reasons


def with_voted_details(span: Span, marks: Sequence[Span], scheme: Scheme) -> tuple[Span, list[Span]]:
    """The span with the most given value of each attribute and of its concept, and a copy for each kind of tie."""
    first = marks[0]
    for mark in marks:
        if mark.concept != first.concept or mark.attributes != first.attributes:
            break
    else:
        if first.attributes or first.concept:
            given = {name: value for name, value in sorted(first.attributes.items()) if value}
            span = span.replace(attributes=given, concept=first.concept)
        return with_parts(span, marks) if span.concept else span, []
    names = sorted({name for mark in marks for name in mark.attributes})
    values = {name: list(_most_given(mark.attributes.get(name, "") for mark in marks)) for name in names}
    ids = spelt_alike(marks)
    concepts = sorted(_most_given(ids))
    attributes = {name: most[0] for name, most in values.items() if len(most) == 1}
    span = span.replace(attributes=attributes, concept=concepts[0] if len(concepts) == 1 else "")
    tied = [name for name, most in values.items() if len(most) > 1]
    ties = [reasons.because(span, reasons.DETAIL_TIE, ", ".join(tied))] if tied else []
    if len(concepts) > 1:
        ties.append(reasons.because(span, reasons.ID_TIE, ", ".join(concepts)))
        span = span.replace(reason=f"{span.reason}; {ties[-1].reason}")
    elif asks_for_id(scheme, span) and len(set(ids)) > 1:
        span = span.replace(reason=f"{span.reason}; {ids.count(span.concept)} of {len(ids)} gave this concept id")
    return with_parts(span, marks), ties


def missing_ids(gold: Iterable[Span], scheme: Scheme) -> Iterator[str]:
    """The cause, for each gold span that lost its id in a tie, or has none though its label asks for one."""
    for span in gold:
        if span.concept:
            continue
        if f"; {reasons.ID_TIE}: " in span.reason:
            yield reasons.ID_TIE
        elif asks_for_id(scheme, span):
            yield reasons.NO_ID


def with_parts(span: Span, marks: Iterable[Span]) -> Span:
    """With the words for each of its ids, if anyone who gave these ids on these words has them from a file."""
    known = [one.parts for one in marks if one.parts and (one.pieces, one.concept) == (span.pieces, span.concept)]
    return span.replace(parts=min(known)) if known else span


def spelt_alike(marks: Iterable[Span]) -> list[str]:
    """Each one's concept, or "". Ways of writing the same ids all become the one that comes first in the alphabet."""
    given = [mark.concept for mark in marks]
    spellings = {agreement_key(concept): concept for concept in sorted(given, reverse=True)}
    return [spellings[agreement_key(concept)] for concept in given]


def _most_given(values: Iterable[str]) -> Iterator[str]:
    """The values with the most votes. Leaving a value empty is no vote."""
    votes = Counter(filter(None, values))
    return (value for value, count in votes.items() if count == max(votes.values()))
