import pytest

from annotator.text import Label, Scheme, Span
from curation.gold.rules.precision import Precision, Review, Tally, macro, moved_onto
from preannotate.sources.rules import Rule
from tests.curation.cast import dictionary_judge, mark

SCHEME = Scheme((Label("Route"), Label("Unit"), Label("Food"), Label("Disease", dictionary_check=False)))
TERMS = {"Route": ["vía oral", "tópica"], "Unit": ["mg"], "Disease": ["gota"]}


def checked(text, *spans, reviews=None, added=None, rules=()):
    now = dictionary_judge(SCHEME, TERMS | (added or {}), rules)
    precision = Precision(now, reviews or {}, dictionary_judge(SCHEME, TERMS))
    precision.count([(1, text, "ana", [mark(text, *span) for span in spans])])
    return {label: tally for (_, label), tally in precision.tallies().items()}, precision.misses


def test_spans_are_compared_by_words_without_case_or_accents():
    tallies, misses = checked("VIA  ORAL, ingestión", ("VIA  ORAL,", "Route"), ("ingestión", "Route"))
    assert (tallies, list(misses)) == ({"Route": Tally(2, 1, 1)}, [("Route", "ingestion")])


def test_labels_without_a_dictionary_or_without_the_check_are_skipped():
    assert checked("gota y leche", ("gota", "Disease"), ("leche", "Food")) == ({}, {})


def test_misses_are_grouped_by_phrase():
    _, misses = checked("Ingestión o ingestion", ("Ingestión", "Route"), ("ingestion", "Route"))
    assert [(miss.phrase, miss.spans) for miss in misses.values()] == [("Ingestión", 2)]


@pytest.mark.parametrize(
    ("marked", "proposal"),
    [("vía ora", "vía oral"), ("la vía oral", "vía oral"), ("oral", "vía oral"), ("tomar por la vía oral", "")],
)
def test_a_near_miss_proposes_the_term_that_it_nearly_is(marked, proposal):
    _, misses = checked("tomar por la vía oral siempre", (marked, "Route"))
    assert [miss.proposal for miss in misses.values()] == [proposal]


def test_a_dose_that_a_rule_finds_is_a_miss_but_no_near_miss():
    tallies, misses = checked("5 mg", ("5 mg", "Unit"), rules=[Rule("dose", "Unit", r"\d+ mg")])
    assert (tallies["Unit"], misses["Unit", "5 mg"].proposal) == (Tally(1, by_rule=1), "")


def test_after_the_review_gaps_and_near_misses_count_and_errors_do_not():
    reviews = {
        ("Route", "rectal"): Review("gap"),
        ("Route", "via ora"): Review("near", "vía oral"),
        ("Route", "ingestion"): Review("error"),
    }
    spans = [(words, "Route") for words in ("tópica", "rectal", "vía ora", "ingestión")]
    found = checked(
        "tópica, rectal, vía oral, ingestión", *spans, reviews=reviews, added={"Route": [*TERMS["Route"], "rectal"]}
    )
    assert found == ({"Route": Tally(4, before=1, after=3, errors=1)}, {})


def test_a_fix_applies_only_where_the_term_overlaps_the_span():
    text = "oral o vía oral"
    assert moved_onto("Via oral", Span(0, 4, "Route"), text) == Span(0, 4, "Route")
    assert moved_onto("Via oral", Span(11, 15, "Route"), text) == Span(7, 15, "Route")


def test_macro_precision_is_the_mean_of_the_cells_of_the_papers_table_6():
    cells = [
        *(100, 100, 100, 99.39, 100, 100, 82.69, 66.67, 85.71),
        *(100, 100, 99.03, 99.21, 100, 100, 85.71, 81.82, 100),
        *(97.06, 100, 99.07, 95.92, 93.62, 100, 79.31, 30, 36.17),
    ]
    assert macro((round(100 * cell), 10_000) for cell in cells) == pytest.approx(0.9005, abs=5e-5)
