from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Section, Span
from preannotate.conflicts import resolve_conflicts
from preannotate.pipeline import Pipeline, SectionAttribute
from preannotate.sources import NOTHING
from tests.preannotate.cast import SCHEME, dictionary, quotes, spans


def test_the_longest_span_wins_among_equals_and_priority_comes_before_length():
    long = dictionary("lung cancer")
    assert quotes("lung cancer", dictionary("lung", label="Gene"), long) == ["lung cancer"]
    assert quotes("lung cancer", long, dictionary("lung", label="Gene", priority=51)) == ["lung"]


def test_the_scheme_says_what_may_overlap():
    found = spans("BRCA1", dictionary("BRCA1", label="Gene"), dictionary("BRCA1", label="Abbreviation"))
    assert [span.label for span in found] == ["Abbreviation", "Gene"]
    nested = dictionary("aspirin 5 mg", "aspirin", label="Drug"), dictionary("5 mg", "aspirin 5 mg", label="Dose")
    assert quotes("aspirin 5 mg", *nested) == ["aspirin 5 mg", "5 mg"]
    assert quotes("aspirin 5 mg", *nested, inside={"Drug": []}) == ["aspirin 5 mg"]


def test_a_block_keeps_off_only_what_ranks_below_it():
    above, block, below = Span(0, 2, "Gene"), Span(0, 9, NOTHING), Span(5, 7, "Abbreviation")
    assert resolve_conflicts([[above], [block], [below]], SCHEME) == (above,)


def test_an_attribute_is_filled_from_the_section():
    filler = SectionAttribute("Disease", "type", {"4.1": "indication", "4.8": "side effect"})
    sections = (Section(0, "4.1"), Section(5, "4.8.2"), Section(10, "4.10"))
    found = spans("gout gout gout", dictionary("gout"), sections=sections, by_section=[filler])
    assert [span.attributes for span in found] == [{"type": "indication"}, {"type": "side effect"}, {}]


def test_the_version_changes_with_what_shapes_suggestions():
    versions = [
        Pipeline(SCHEME, [dictionary("gout")]).version,
        Pipeline(SCHEME, [dictionary("flu")]).version,
        Pipeline(SCHEME, [dictionary("gout", priority=1)]).version,
        Pipeline(SCHEME, [dictionary("gout", language="es")]).version,
        Pipeline(SCHEME, [dictionary("gout")], muted=[("gout", "")]).version,
    ]
    assert len(set(versions)) == len(versions)
    assert Pipeline(SCHEME, [dictionary("gout")]).version == versions[0]


SPANS = st.builds(
    lambda start, length, label: Span(start, start + length, label),
    st.integers(0, 200),
    st.integers(1, 90),
    st.sampled_from([label.name for label in SCHEME.labels]),
)


@given(st.lists(st.lists(SPANS, max_size=30), max_size=3), st.lists(SPANS, max_size=1))
def test_what_is_kept_obeys_the_scheme_and_nothing_is_dropped_without_a_rival(ranks, fixed):
    kept = resolve_conflicts(ranks, SCHEME, fixed)
    assert not any(SCHEME.conflict(one, other) for one, other in combinations(kept, 2))
    assert all(span in kept for span in fixed)
    assert all(any(span.overlaps(one) for one in kept) for rank in ranks for span in rank)
    assert [span.key for span in kept] == sorted(span.key for span in kept)
