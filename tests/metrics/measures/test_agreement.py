import csv
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nervaluate import Evaluator

from annotator.text.divergence import Divergence
from annotator.text.span import Span
from metrics.measures import alpha, knowtator
from metrics.measures.agreement import Agreement
from metrics.measures.counting import Work, WorkedDocument, count
from metrics.measures.gain import gain
from metrics.measures.intervals import band, proportion_test
from metrics.measures.matches import Matches, by_label
from tests.metrics.measures.cast import TEXT, any_spans, counted, spans
from tests.sizes import examples

FIVE = spans(*((10 * n, 10 * n + 5, "A") for n in range(5)))
ONE = FIVE[:1]


def test_people_with_no_document_in_common_have_no_agreement():
    f = Agreement(counted([ONE, None], [None, ONE])["pairs"]).micro()
    assert (f.value, f.note) == (None, "no shared documents")


def test_people_who_both_marked_nothing_have_no_agreement():
    f = Agreement(counted([(), ()])["pairs"]).macro()
    assert (f.value, f.note) == (None, "no spans in the shared documents")


@pytest.mark.parametrize(("other", "strict"), [(ONE, 1 / 3), (spans((1, 6, "A")), 0)])
def test_one_of_five_spans_exact_then_shifted(other, strict):
    pairs = counted([FIVE, other])["pairs"]
    assert Agreement(pairs, "strict").micro().value == pytest.approx(strict)
    assert Agreement(pairs, "lenient").micro().value == pytest.approx(1 / 3)
    assert Agreement(pairs, "mean").micro().value == pytest.approx((strict + 1 / 3) / 2)


def test_micro_pools_macro_averages_labels_and_equation_one_averages_documents():
    rare = spans((100, 105, "B"))
    pairs = counted([FIVE + rare, FIVE], [ONE, ()], [(), ()])["pairs"]
    assert Agreement(pairs).micro().value == pytest.approx(10 / 12)
    assert Agreement(pairs).macro().value == pytest.approx((10 / 11 + 0) / 2)
    assert Agreement(pairs, per_document=True).macro().value == pytest.approx((1 / 2 + 0) / 2)


def test_overall_is_the_mean_over_pairs_and_counts_each_annotation_once():
    agreement = Agreement(counted([FIVE, FIVE, ONE])["pairs"])
    assert agreement.micro().value == pytest.approx((1 + 1 / 3 + 1 / 3) / 3)
    assert (agreement.annotations(), agreement.annotations((1, 3), "A")) == (11, 6)


def test_one_document_gives_no_interval_and_a_perfect_score_gets_wilsons():
    assert Agreement(counted([FIVE, ONE])["pairs"]).micro().low is None
    perfect = Agreement(counted([FIVE, FIVE], [FIVE, FIVE])["pairs"]).micro()
    assert (perfect.low, perfect.high) == pytest.approx((0.8389, 1), abs=1e-4)


def test_the_bootstrap_draws_whole_texts_and_says_when_there_are_too_few():
    def agreement(texts):
        sentences = [(n * texts // 240, n // 20 % 2) for n in range(240)]
        documents = [
            WorkedDocument(n, TEXT, [Work(1, ONE), Work(2, ONE if agreed else FIVE[1:2])], f"text {source}")
            for n, (source, agreed) in enumerate(sentences)
        ]
        return Agreement(count(documents)["pairs"]).micro()

    few, many = agreement(3), agreement(12)
    assert (few.note, many.note) == ("these texts only", "")
    assert many.high - many.low > 3 * (few.high - few.low)
    assert agreement(12) == many


def test_dealing_many_texts_into_lots_keeps_the_intervals_width():
    chance = random.Random(1)
    f = Agreement(counted(*([ONE, ONE if chance.random() < 0.7 else FIVE[1:2]] for _ in range(3000)))["pairs"]).micro()
    assert (f.high - f.low) / 2 == pytest.approx(proportion_test(f.value, 3000, 0.6).margin, rel=0.15)


def test_conditions_are_compared_by_the_same_draws():
    def document(n):
        condition, agreed = ("assisted", n % 10 > 0) if n < 100 else ("scratch", n % 2)
        works = [Work(1, ONE, condition=condition), Work(2, ONE if agreed else FIVE[1:2], condition=condition)]
        return WorkedDocument(n, TEXT, works)

    gap = gain(count(map(document, range(200)))["pairs"])["lenient"]
    assert 0.25 < gap.low < gap.value == pytest.approx(0.4)
    assert gain(count(map(document, range(100)))["pairs"])["lenient"].value is None


def test_the_latest_round_of_each_person_is_paired_and_each_round_by_itself():
    works = [Work(1, FIVE), Work(2, ONE), Work(2, FIVE, round=2)]
    pairs = count([WorkedDocument(1, TEXT, works)])["pairs"]
    assert Agreement(pairs.where(latest=1)).micro().value == 1
    assert Agreement(pairs.where(round=1)).micro().value == pytest.approx(1 / 3)


def test_all_way_needs_everyone():
    facts = counted(
        [spans((0, 4, "A"), (9, 12, "A")), spans((0, 4, "A"), (9, 12, "B")), spans((0, 3, "A"), (9, 12, "A"))]
    )
    assert knowtator.all_way(Agreement(facts["pairs"]).annotations(), facts["differences"]) == knowtator.Matched(
        6, 0, 3, 3
    )
    assert knowtator.pairwise(facts["pairs"], facts["differences"]) == knowtator.Matched(12, 4, 8, 8)


def test_bands_start_at_their_lower_bound():
    assert [band(f) for f in (0.8, 0.7999, 0.6, 0.4, 0.2, 0)] == [
        *("almost perfect", "substantial", "substantial", "moderate", "fair", "slight")
    ]


def test_the_papers_consistent_margins_and_z_values_are_reproduced(shared_data):
    with (shared_data / "drugsemantics-tables.csv").open() as table:
        cells = [row for row in csv.DictReader(table) if row["print_agrees"] == "yes"]
    assert len(cells) == 55
    for cell in cells:
        test = proportion_test(float(cell["value_percent"]) / 100, int(cell["n"]), int(cell["threshold_percent"]) / 100)
        assert 100 * test.margin == pytest.approx(float(cell["printed_margin"]), abs=0.06)
        assert test.z == pytest.approx(float(cell["printed_z"] or cell["formula_z"]), abs=0.06)


def test_actions_count_a_change_of_label_twice():
    shown = spans((0, 4, "A"), (5, 9, "A"), (10, 14, "A"), (20, 24, "A"))
    final = spans((0, 4, "A"), (5, 9, "B"), (10, 16, "A"), (22, 26, "B"), (30, 34, "B"))
    divergence = Divergence.between(shown, final)
    assert divergence == Divergence(unchanged=1, category=1, span=1, additions=2, removals=1)
    assert (divergence.actions, divergence.actions_saved) == (6, pytest.approx(-0.2))
    assert Divergence.between(shown, ()).actions_saved is None


@examples(40)
@given(st.lists(st.lists(any_spans, min_size=3, max_size=3), min_size=1, max_size=3), st.randoms())
def test_no_figure_depends_on_the_order_of_spans_or_annotators(documents, chance):
    def figures(documents):
        facts = counted(*documents)
        scores = [Agreement(facts["pairs"], match) for match in ("strict", "lenient")]
        estimates = [estimate for score in scores for estimate in (score.micro(), score.macro())]
        counts = [
            knowtator.pairwise(facts["pairs"], facts["differences"]),
            knowtator.all_way(Agreement(facts["pairs"]).annotations(), facts["differences"]),
        ]
        return [
            *(number for estimate in estimates for number in (estimate.value, estimate.low, estimate.high)),
            *(number for each in counts for number in (each.annotations, each.strict, each.lenient, each.offsets)),
            *(len(facts["differences"].where(kind=kind)) for kind in ("category", "span", "alone")),
            sum(alpha.by_label(facts["sheets"], facts["spans"]).values(), alpha.Disagreement()).alpha,
        ]

    order = chance.sample(range(3), 3)
    shuffled = [[chance.sample(people[n], len(people[n])) for n in order] for people in documents]
    assert figures(shuffled) == pytest.approx(figures(documents))


def test_nervaluate_agrees_on_strict_f():
    chance = random.Random(5)

    def flat_spans():
        starts = chance.sample(range(0, 60, 6), chance.randint(1, 6))
        return [Span(start, start + chance.choice((3, 3, 4)), chance.choice("AAB")) for start in sorted(starts)]

    documents = [[flat_spans(), flat_spans()] for _ in range(200)]
    true, predicted = (
        [[{"label": span.label, "start": span.start, "end": span.end - 1} for span in own] for own in person]
        for person in zip(*documents, strict=True)
    )
    theirs = Evaluator(true, predicted, tags=["A", "B"], loader="dict").evaluate()["overall"]["strict"]
    ours = sum((matches for people in documents for matches in by_label(*people).values()), Matches())
    assert Agreement(counted(*documents)["pairs"], "strict").micro().value == pytest.approx(theirs.f1)
    assert (ours.precision("strict"), ours.recall("strict")) == pytest.approx((theirs.precision, theirs.recall))
