from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Span
from annotator.text.overlaps import overlapping_pairs

pieces = st.tuples(st.integers(0, 30), st.integers(1, 6)).map(lambda piece: (piece[0], sum(piece)))


@given(st.lists(st.lists(pieces, min_size=1, max_size=2), max_size=8))
def test_the_sweep_finds_each_overlapping_pair_once(places):
    spans = [Span.over(own, str(number)) for number, own in enumerate(places)]
    found = sorted(sorted(span.label for span in pair) for pair in overlapping_pairs(spans))
    assert found == sorted([one.label, other.label] for one, other in combinations(spans, 2) if one.overlaps(other))
