"""What two people are compared on: a whole document or, where that is asked for, each sentence of it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from annotator.text.layers import VALUE_LAYERS
from annotator.text.span import Span
from metrics.measures.facts import Facts

# A relation may reach across sentences, and a category is of the whole text.
SENTENCE_LAYERS = ("spans", *VALUE_LAYERS)


def unit_columns(facts: Facts) -> tuple[str, ...]:
    """The columns that tell one unit's rows from another's."""
    return ("document", "sentence") if "sentence" in facts.names and facts.total("sentence") else ("document",)


def spans_by_sentence(spans: Iterable[Span], sentences: Sequence[tuple[int, int]]) -> list[tuple[Span, ...]]:
    """Each sentence's spans. One that lies across a cut goes to the first, and one that touches none is left out."""
    found: list[list[Span]] = [[] for _ in sentences]
    for span in spans:
        place = bisect_right(sentences, span.start, key=itemgetter(1))
        if place < len(sentences) and span.end > sentences[place][0]:
            found[place].append(span)
    return [tuple(own) for own in found]


def spans_in_no_sentence(sheets: Facts, pairs: Facts) -> int:
    """How many spans of the shared documents were not compared, since they lie on headings and the like."""
    return sheets.where(sheets.has("document", *pairs.distinct("document"))).total("unplaced")
