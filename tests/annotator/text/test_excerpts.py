from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Span
from annotator.text.excerpts import around, excerpt, segments, whole_words

pieces = st.tuples(st.integers(0, 20), st.integers(1, 8)).map(lambda piece: (piece[0], sum(piece)))
any_spans = st.lists(st.lists(pieces, min_size=1, max_size=3).map(lambda own: Span.over(own, "1")), max_size=6)


@given(any_spans, pieces)
def test_each_character_is_in_one_segment_with_just_the_spans_on_it(spans, window):
    def spans_on(at):
        return [index for index, span in enumerate(spans) if any(start <= at < end for start, end in span.pieces)]

    found = [(at, sorted(each.covering)) for each in segments(spans, *window) for at in range(each.start, each.end)]
    assert found == [(at, spans_on(at)) for at in range(*window)]


def test_the_outermost_span_comes_first():
    inner, outer = Span(0, 4, "Organ"), Span(0, 11, "Disease")
    assert list(segments([inner, outer], 0, 12)) == [(0, 4, [1, 0]), (4, 11, [1]), (11, 12, [])]


@given(st.integers(0, 40))
def test_an_excerpt_has_whole_words(reach):
    text, gout = "hospitalised people got gout after uninterrupted therapy", Span(24, 28, "1")
    words, [span] = excerpt(text, [gout], *around(text, gout, reach))
    assert set(words.strip("…").split()) <= set(text.split()) and span.quote(words) == "gout"


def test_a_text_without_spaces_is_still_cut():
    assert whole_words("痛" * 500, 200, 300) == (200, 300)
