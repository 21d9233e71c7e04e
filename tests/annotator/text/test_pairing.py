from itertools import permutations
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Label, Scheme, Span
from annotator.text.pairing import pair_for_agreement, pair_for_divergence

pieces = st.lists(
    st.tuples(st.integers(0, 12), st.integers(1, 5)).map(lambda p: (p[0], sum(p))), min_size=1, max_size=2
)
span_sets = st.lists(st.builds(Span.over, pieces, st.sampled_from("AB")), max_size=5, unique_by=lambda span: span.key)
unbroken = st.lists(
    st.builds(
        lambda at, size, label: Span(at, at + size, label), st.integers(0, 25), st.integers(1, 7), st.sampled_from("AB")
    ),
    min_size=5,
)


def sizes(pairing):
    return [len(getattr(pairing, part)) for part in pairing.__struct_fields__]


def largest_matching(left, right):
    left, right = sorted((left, right), key=len)
    return max(
        sum(one.label == other.label and one.overlaps(other) for one, other in zip(left, order, strict=False))
        for order in permutations(right)
    )


@given(span_sets, span_sets)
def test_the_overlaps_are_as_many_as_any_matching_gives(first, second):
    same = {span.key for span in first} & {span.key for span in second}
    rest = [[span for span in spans if span.key not in same] for spans in (first, second)]
    pairing = pair_for_agreement(first, second)
    assert len(pairing.identical) == len(same)
    assert len(pairing.boundary) == largest_matching(*rest)
    assert len(same) + len(pairing.boundary) + len(pairing.only_second) == len(second)


@given(span_sets, span_sets, st.randoms())
def test_the_order_of_the_spans_does_not_matter(first, second, chance):
    shuffled = (chance.sample(spans, len(spans)) for spans in (first, second))
    assert pair_for_divergence(*shuffled) == pair_for_divergence(first, second)


def test_same_offsets_come_before_an_overlap_in_divergence_only():
    first, second = [Span(0, 4, "A")], [Span(0, 4, "B"), Span(0, 9, "A")]
    assert sizes(pair_for_divergence(first, second)) == [0, 1, 0, 0, 1]
    assert sizes(pair_for_agreement(first, second)) == [0, 0, 1, 0, 1]


def test_touching_spans_and_the_gap_between_fragments_do_not_overlap():
    assert not Span(0, 2, "A").overlaps(Span(2, 4, "A"))
    assert not Span.over([(0, 4), (14, 20)], "A").overlaps(Span(9, 13, "A"))


def test_fragments_that_overlap_become_one():
    assert Span.over([(5, 11), (0, 11)], "A") == Span(0, 11, "A")


@pytest.mark.parametrize(
    ("rules", "inner", "conflict"),
    [
        (("none", "none"), (0, 4), True),
        (("none", "any"), (0, 11), False),
        (("nest", "nest"), (0, 4), False),
        (("nest", "nest"), (5, 15), True),
        (("nest", "none"), (0, 4), True),
    ],
)
def test_the_overlap_rule(rules, inner, conflict):
    scheme = Scheme((Label("A", overlap=rules[0]), Label("B", overlap=rules[1])))
    assert scheme.conflict(Span(0, 11, "A"), Span(*inner, "B")) is conflict


@given(unbroken, unbroken)
def test_a_heap_of_unbroken_spans_gets_as_many_pairs_as_any_other_spans(first, second):
    expected = sizes(pair_for_agreement(first, second))
    with patch("annotator.text.pairing.crowded", return_value=True):
        pairing = pair_for_agreement(first, second)
    assert sizes(pairing) == expected
    assert all(one.label == other.label and one.overlaps(other) for one, other in pairing.boundary)
