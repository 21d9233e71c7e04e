from hypothesis import strategies as st

from annotator.text.annotations import distinct
from annotator.text.span import Span
from metrics.measures.counting import Work, WorkedDocument, count

TEXT = "x" * 500


def spans(*triples):
    return tuple(Span(*triple) for triple in triples)


def counted(*documents, text=TEXT):
    """Each document is a list with the spans of annotators 1, 2, ...; None for one who did not finish it."""
    return count(
        WorkedDocument(n, text, [Work(person, own) for person, own in enumerate(people, 1) if own is not None])
        for n, people in enumerate(documents)
    )


any_span = st.builds(
    lambda start, length, label: Span(start, start + length, label),
    st.integers(0, 12),
    st.integers(1, 4),
    st.sampled_from("AB"),
)
any_spans = st.lists(any_span, max_size=5).map(distinct)
