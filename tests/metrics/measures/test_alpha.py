import pytest

from metrics.measures import alpha
from tests.metrics.measures.cast import counted, spans


def measured(*documents, length):
    facts = counted(*documents, text="x" * length)
    return sum(alpha.by_label(facts["sheets"], facts["spans"]).values(), alpha.Disagreement())


def units(*offsets, origin=0):
    return spans(*((start - origin, end - origin, "c") for start, end in offsets))


def test_krippendorffs_example():
    one, other = units((225, 295), (370, 400), origin=150), units((220, 300), (355, 375), (400, 420), origin=150)
    assert measured([one, other], length=300).alpha == pytest.approx(0.7286, abs=5e-5)


def test_one_long_unit_against_three_short_ones():
    assert measured([units((1, 9)), units((2, 3), (4, 5), (6, 7))], length=10).alpha == pytest.approx(-0.7003, abs=5e-5)


def test_documents_are_joined_into_one_continuum():
    first = [units((75, 145)), units((70, 150))]
    second = [units((70, 100)), units((55, 75), (100, 120))]
    assert measured(first, second, length=150).alpha == pytest.approx(0.7286, abs=5e-5)


def test_a_document_with_one_rater_is_left_out():
    shared = [units((1, 9)), units((2, 3))]
    assert measured(shared, [units((0, 5)), None], length=10) == measured(shared, length=10)


def test_a_raters_overlapping_units_are_merged_and_counted():
    found = measured([units((0, 4), (0, 7)), units((0, 7))], length=20)
    assert (found.alpha, found.spans, found.merged) == (1, 3, 1)


def test_touching_units_stay_apart():
    assert measured([units((0, 4), (4, 7)), units((0, 7))], length=20).merged == 0


def test_no_units_is_undefined():
    assert measured([(), ()], length=10).alpha is None
