import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from metrics.measures import anchoring, ranks
from metrics.measures.counting import Work, WorkedDocument, count
from metrics.measures.effort import Effort
from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate, undefined
from metrics.measures.significance import designs
from tests.metrics.measures.cast import TEXT, spans

BOTH = ("assisted", "scratch")
RIGHT, WRONG, MISSED = spans((0, 4, "A")), spans((10, 14, "A")), spans((20, 24, "B"))


def assisted(person, kept):
    return Work(person, kept, RIGHT + WRONG, "assisted")


def test_anchoring_compares_the_two_groups_on_the_same_documents_only():
    both = [assisted(1, RIGHT + WRONG), assisted(2, RIGHT), Work(3, RIGHT + MISSED)]
    documents = [WorkedDocument(n, TEXT, both, suggestions=RIGHT + WRONG) for n in range(3)]
    documents.append(WorkedDocument(9, TEXT, [assisted(1, ())], suggestions=RIGHT + WRONG))
    suggested = count(documents)["suggested"]
    found = anchoring.anchoring(suggested)
    assert found.documents == 3
    assert (found.suggested.assisted.value, found.suggested.scratch.value) == (0.75, 0.5)
    assert (found.unsuggested.assisted.value, found.unsuggested.difference.value) == (0, -1)
    assert anchoring.anchoring(suggested, "A").unsuggested.scratch.value == 0
    assert anchoring.anchoring(suggested.where(document=9)).suggested.difference.value is None


def test_rushed_means_timed_unchanged_and_faster_than_reading():
    works = [
        Work(1, RIGHT, RIGHT, "assisted", efforts={"spans": Effort(900)}),
        Work(2, RIGHT, RIGHT, "assisted", efforts={"spans": Effort(9000)}),
        Work(3, (), RIGHT, "assisted", efforts={"spans": Effort(900)}),
        Work(4, RIGHT, RIGHT, "assisted"),
    ]
    sheets = count([WorkedDocument(1, "word " * 30, works)])["sheets"]
    assert anchoring.rushed(sheets).tolist() == [True, False, False, False]


def test_whole_batches_are_tested_apart_and_the_halves_of_mixed_ones_as_pairs():
    def papers(rows):
        sheets = Facts.of(
            ("document", "annotator", "batch", "condition", "value"), [(n, 1, *row) for n, row in enumerate(rows)]
        )
        return [design.test(sheets["value"]).papers for design in designs(sheets)]

    (apart,) = papers([(n, BOTH[n > 3], n) for n in range(1, 7)])
    assert (apart.name, apart.p.value) == (ranks.MANN_WHITNEY, pytest.approx(2 / 20))
    (paired,) = papers([(n, BOTH[side], (10 + side) * n) for n in range(1, 7) for side in (0, 1)])
    assert (paired.name, paired.p.value) == (ranks.WILCOXON, pytest.approx(2 / 64))


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("size", [1, 2, 5, 8, 9, 14, 50, 51, 400])
def test_each_p_is_scipys(size, tied):
    chance = np.random.default_rng(size)
    for shift, others in ((0, 3), (0.3, 40), (2, 9)):
        one, other = (chance.normal(mean, 1, n).round(0 if tied else 8) for mean, n in ((shift, size), (0, others)))
        one += 0.5 * tied * (one == 0)
        found = ranks.mann_whitney(one.tolist(), other.tolist()), ranks.wilcoxon(one.tolist(), [0] * size)
        expected = stats.mannwhitneyu(one, other), stats.wilcoxon(one)
        assert [test.p.value for test in found] == pytest.approx([test.pvalue for test in expected], rel=1e-9, abs=0)


def test_a_test_with_nothing_to_compare_is_undefined():
    assert ranks.mann_whitney([5], []).p.value is None
    assert ranks.wilcoxon([5], [5]).p.value is None


def test_holm_agrees_with_statsmodels_and_passes_over_undefined_tests():
    raw = [0.04, 0.001, 0.03, 0.6]
    *adjusted, last = ranks.holm([*map(Estimate, raw), undefined("no spans")])
    assert [p.value for p in adjusted] == pytest.approx(multipletests(raw, method="holm")[1])
    assert last.value is None


def test_a_rare_label_in_small_control_halves_is_not_taken_for_an_effect():
    chance = np.random.default_rng(2)
    rows = [(n, n // 100, 1, "scratch" if n % 10 == 0 else "assisted") for n in range(20_000)]
    sheets = Facts.of(("document", "batch", "annotator", "condition"), rows)

    def rejects(sheets):
        sums = sheets.plus(marked=chance.random(len(sheets)) < 0.015).sums(("batch", "condition"), "marked")
        sides = [[own["marked"] / own["rows"] for (_, c), own in sums.items() if c == side] for side in BOTH]
        return ranks.wilcoxon(*sides).p.value < 0.05

    assert sum(rejects(sheets) for _ in range(40)) > 20
    assert sum(rejects(sheets.where(ranks.in_equal_halves(sheets))) for _ in range(40)) <= 5
