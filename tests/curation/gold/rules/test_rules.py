"""The cases follow Moreno et al. (2017), section 3.6, and Névéol et al.'s scheme."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Label, Scheme, Span
from annotator.text.annotations import Relation
from curation.gold.rules.deciding import Decider
from curation.gold.rules.reasons import kind_of
from curation.gold.rules.votes import MarkedText, PairAgreement, candidates_of, overlaps_among, versions
from curation.gold.rules.weighing import RuleSettings
from metrics.measures.matches import Matches, by_label
from preannotate.sources.rules import Rule
from tests.curation.cast import dictionary_judge, mark
from tests.metrics.measures.cast import any_spans

SPC = Scheme(
    (
        Label("Drug", overlap="nest"),
        Label("Form", overlap="nest"),
        Label("Unit", overlap="nest"),
        Label("Disease", overlap="nest", exact_agreement=True, dictionary_check=False),
    )
)
FLAT = Scheme((Label("Disorder"), Label("Body"), Label("Gene"), Label("Abbreviation", overlap="any")))


def work(text, *people):
    """Each person is a list of (phrase, label) or (phrase, label, attributes)."""
    marks = [[mark(text, own[0], own[1], **dict(*own[2:])) for own in spans] for spans in people]
    return MarkedText(text, dict(enumerate(marks)))


def decide(document, rule="majority", scheme=FLAT, others=(), terms=None, rules=(), **settings):
    judge = dictionary_judge(scheme, terms, rules)
    return Decider(RuleSettings(rule, **settings), [document, *others], scheme, judge).decide([document])[0]


def by_paper(document, others=(), **options):
    return decide(document, "drugsemantics", SPC, others, **options)


def told(document, spans):
    return [(span.quote(document.text), span.label, kind_of(span)) for span in spans]


LUNG = "small cell lung cancer"
WHOLE, PART, ORGAN = (LUNG, "Disorder"), ("lung cancer", "Disorder"), ("lung", "Body")


@pytest.mark.parametrize(
    ("votes", "people", "standing"),
    [
        (2, 3, "gold"),
        (1, 3, "out"),
        (4, 7, "gold"),
        (3, 7, "out"),
        (3, 4, "gold"),
        (2, 4, "undecided"),
        (1, 2, "undecided"),
    ],
)
def test_a_majority_is_more_than_half_and_exactly_half_is_undecided(votes, people, standing):
    decision = decide(work(LUNG, *[[PART]] * votes, *[[]] * (people - votes)))
    assert [name for name in ("gold", "undecided", "out") if getattr(decision, name)] == [standing]
    assert decision.origin == ("undecided" if standing == "undecided" else "rule")


def test_other_boundaries_count_towards_the_majority_and_the_most_voted_wins():
    document = work(LUNG, [PART], [PART], [WHOLE], [], [])
    decision = decide(document)
    assert [span.reason for span in decision.gold] == ["majority: 3 of 5 annotators, 2 with this boundary"]
    assert told(document, decision.gold) == [(*PART, "majority")]
    assert told(document, decision.out) == [(*WHOLE, "another boundary won")]


def test_a_tie_of_boundaries_goes_to_adjudication():
    document = work(LUNG, [PART], [WHOLE], [])
    decision = decide(document)
    assert (decision.gold, decision.origin) == ([], "undecided")
    assert told(document, decision.undecided) == [(*WHOLE, "boundaries tie"), (*PART, "boundaries tie")]


def test_undecided_spans_can_be_left_out_instead():
    decision = decide(work(LUNG, [PART], [WHOLE]), drop_undecided=True)
    assert (decision.gold, decision.undecided, len(decision.out), decision.origin) == ([], [], 2, "rule")


def test_two_short_spans_outvote_one_long_one():
    halves = [("small cell", "Disorder"), PART]
    document = work(LUNG, [WHOLE], halves, halves)
    assert told(document, decide(document).gold) == [(*half, "majority") for half in halves]


def test_one_persons_two_pieces_are_one_vote():
    document = work(LUNG, [("small cell", "Disorder"), PART], [], [])
    assert decide(document).gold == []


def test_a_nested_span_gets_no_votes_from_the_span_around_it():
    text, outer, inner = "ácido fólico", ("ácido fólico", "Drug"), ("fólico", "Drug")
    alone, shared = work(text, [outer, inner], [outer], [outer]), work(text, [outer, inner], [outer, inner], [outer])
    assert len(decide(alone, scheme=SPC).gold) == 1
    assert len(decide(shared, scheme=SPC).gold) == 2


def test_of_two_spans_that_may_not_overlap_the_better_supported_stays():
    document = work(
        LUNG, [PART], [PART], [("cancer", "Disorder"), ORGAN], [("cancer", "Disorder"), ORGAN], [PART, ORGAN]
    )
    decision = decide(document)
    assert told(document, decision.gold) == [(*PART, "majority")]
    assert (*ORGAN, "a stronger span overlaps it") in told(document, decision.out)


def test_an_equal_overlap_goes_to_adjudication():
    document = work(LUNG, [PART], [ORGAN], [PART, ORGAN])
    assert {kind for *_, kind in told(document, decide(document).undecided)} == {"overlapping spans tie"}


def test_an_abbreviation_may_share_its_words():
    both = [("BRCA1", "Gene"), ("BRCA1", "Abbreviation")]
    assert len(decide(work("BRCA1", both, both, both[:1])).gold) == 2


def test_the_most_given_attribute_wins_and_a_tie_is_left_open():
    def typed(*values):
        return decide(work("gout", *[[("gout", "Disorder", {"type": value} if value else {})] for value in values]))

    assert typed("a", "b", "b").gold[0].attributes == {"type": "b"}
    assert typed("a", "", "").gold[0].attributes == {"type": "a"}
    tie = typed("a", "b", "")
    assert (tie.gold[0].attributes, tie.undecided[0].reason, tie.origin) == ({}, "attributes tie: type", "undecided")


@pytest.mark.parametrize("rule", ["majority", "drugsemantics"])
def test_one_annotators_document_passes_through_marked_so(rule):
    span = Span(0, 4, "Disorder", attributes={"type": "a"}, concept="D1", source="mesh", reason="listed")
    decision = decide(MarkedText("gout", {3: [span]}), rule)
    assert decision.origin == "single"
    assert decision.gold == [span.bare().replace(reason="single annotator: passed through")]


DRUG = ("simvastatina", "Drug")
AGREED, ONLY_FIRST = work("simvastatina", [DRUG], [DRUG], []), work("simvastatina", [DRUG], [], [])
UNLISTED = work("placebo", [("placebo", "Drug")], [], [])
TERMS = {"Drug": ["Simvastatina"], "Form": ["soluciones", "soluciones orales"], "Disease": ["gota"]}
OTHER_TERMS = {"Drug": ["omeprazol"]}


def test_rule_1_needs_the_pairs_f_to_be_over_60():
    # Three agreed pairs count 6. Beside 4 unmatched spans F is just 60; beside 3 it is 66.7.
    at_60, over_60 = [AGREED] * 2 + [ONLY_FIRST] * 4, [AGREED] * 2 + [ONLY_FIRST] * 3
    assert told(AGREED, by_paper(AGREED, over_60, terms=OTHER_TERMS).gold) == [(*DRUG, "agreement")]
    assert by_paper(AGREED, at_60, terms=OTHER_TERMS).gold == []
    assert len(by_paper(AGREED, at_60, terms=OTHER_TERMS, f_threshold=59.9).gold) == 1


def test_rule_1_looks_at_the_agreeing_pair_and_the_label():
    others_agree = [work("simvastatina", [], [DRUG], [DRUG])] * 9
    form = ("soluciones", "Form")
    agree_on_forms = [work("soluciones", [form], [form], [])] * 20
    assert by_paper(AGREED, others_agree + agree_on_forms, terms=OTHER_TERMS).gold == []


def test_rule_2_needs_the_dictionary_and_a_precision_over_80():
    assert told(ONLY_FIRST, by_paper(ONLY_FIRST, [ONLY_FIRST] * 4 + [UNLISTED], terms=TERMS).gold) == [
        (*DRUG, "dictionary")
    ]
    at_80 = [ONLY_FIRST] * 3 + [UNLISTED]
    assert told(ONLY_FIRST, by_paper(ONLY_FIRST, at_80, terms=TERMS).out) == [(*DRUG, "low precision")]
    assert len(by_paper(ONLY_FIRST, at_80, terms=TERMS, precision_threshold=79).gold) == 1
    assert kind_of(by_paper(UNLISTED, [ONLY_FIRST] * 9, terms=TERMS).out[0]) == "not in the dictionary"


def test_rule_2_also_rescues_what_an_unreliable_pair_agrees_on():
    assert told(AGREED, by_paper(AGREED, [ONLY_FIRST] * 9, terms=TERMS).gold) == [(*DRUG, "dictionary")]


def test_without_a_dictionary_to_judge_a_discrepancy_goes_to_adjudication():
    assert told(ONLY_FIRST, by_paper(ONLY_FIRST).undecided) == [(*DRUG, "no dictionary to judge")]
    listed_but_unchecked = work("gota", [("gota", "Disease")], [], [])
    assert by_paper(listed_but_unchecked, terms=TERMS).origin == "undecided"


def test_a_dose_that_only_a_rule_finds_goes_to_adjudication():
    document = work("20 mg", [("20 mg", "Unit")], [], [])
    decision = by_paper(document, terms={"Unit": ["mg"]}, rules=[Rule("dose", "Unit", r"\d+ mg")])
    assert told(document, decision.undecided) == [("20 mg", "Unit", "only a rule finds it")]


def test_a_disease_must_agree_in_its_offsets_and_its_type():
    text, effect, indication = "gota aguda", {"type": "side effect"}, {"type": "therapeutic indication"}
    same = [(text, "Disease", effect)]
    assert by_paper(work(text, same, [("gota", "Disease", effect)], [])).gold == []
    assert by_paper(work(text, same, [(text, "Disease", indication)], [])).gold == []
    decision = by_paper(work(text, same, same, [(text, "Disease", indication)]))
    assert ([span.attributes for span in decision.gold], decision.origin) == ([effect], "rule")


def test_rule_3_takes_the_longest_that_the_dictionary_lists_whatever_the_vote():
    short, long = ("Soluciones", "Form"), ("Soluciones Orales", "Form")
    document = work("Soluciones Orales", [short], [short], [long])
    assert told(document, by_paper(document, terms=TERMS).gold) == [(*long, "most specific")]


def test_rule_3_takes_the_drug_with_its_strength_if_a_rule_of_the_scheme_accepts_it():
    dosed, unit = ("20 mg de simvastatina", "Drug"), ("20 mg", "Unit")
    document = work("Tome 20 mg de simvastatina", [unit, DRUG], [unit, DRUG], [dosed])
    rule = Rule("dosed drug", "Drug", r"\d+ mg de {{@Drug}}")
    assert told(document, by_paper(document, terms=TERMS, rules=[rule]).gold) == [
        (*unit, "agreement"),
        (*dosed, "most specific"),
    ]
    assert told(document, by_paper(document, terms=TERMS).gold)[1][:2] == DRUG


def test_rule_3_falls_back_on_the_vote_then_on_the_length_then_on_adjudication():
    text = "uno dos tres ojo"
    short, long, equal = ("dos tres", "Drug"), ("uno dos tres", "Drug"), ("tres ojo", "Drug")
    voted, tied, even = work(text, [short], [short], [long]), work(text, [short], [long]), work(text, [short], [equal])
    assert told(voted, by_paper(voted).gold) == [(*short, "agreement")]
    assert told(tied, by_paper(tied).gold) == [(*long, "agreement")]
    assert (by_paper(even).gold, len(by_paper(even).undecided)) == ([], 2)


def test_an_agreement_beats_a_listed_span_that_may_not_overlap_it():
    document = work(LUNG, [PART], [PART], [ORGAN])
    decision = decide(document, "drugsemantics", terms={"Body": ["lung"]})
    assert told(document, decision.gold) == [(*PART, "agreement")]


corpora = st.lists(st.lists(any_spans, min_size=1, max_size=4), min_size=1, max_size=3)
schemes = st.builds(
    lambda a, b: Scheme((Label("A", overlap=a), Label("B", overlap=b))), *[st.sampled_from(["none", "nest", "any"])] * 2
)


@given(corpora, schemes, st.sampled_from(["majority", "drugsemantics"]), st.permutations(range(4)))
def test_gold_obeys_the_scheme_and_ignores_every_order(corpus, scheme, rule, names):
    def decisions(documents):
        decider = Decider(RuleSettings(rule), documents, scheme, dictionary_judge(scheme, {"A": ["x", "x x"]}))
        return decider.decide(documents)

    text = "x " * 8
    found = decisions([MarkedText(text, dict(enumerate(people))) for people in corpus])
    shuffled = [{names[n]: own[::-1] for n, own in reversed(list(enumerate(people)))} for people in corpus]
    assert decisions([MarkedText(text, people) for people in shuffled]) == found
    for people, decision in zip(corpus, found, strict=True):
        assert not any(scheme.conflict(*pair) for pair in combinations(decision.gold, 2))
        accounted = sorted(span.key for span in decision.gold + decision.undecided + decision.out)
        assert accounted == sorted({span.key for own in people for span in own})


@given(st.lists(st.lists(any_spans, min_size=3, max_size=3), min_size=1, max_size=3), st.integers(0, 100))
def test_a_pairs_f_is_that_of_the_agreement_measure(corpus, percent):
    agreement = PairAgreement()
    for people in corpus:
        document = MarkedText("", dict(enumerate(people)))
        agreement.count(document, candidates_of(document.spans))
    over = agreement.pairs_over(percent)
    for one, other in combinations(range(3), 2):
        total = sum((by_label(people[one], people[other]).get("A", Matches()) for people in corpus), Matches())
        assert ((other, one, "A") in over) == (round(100 * (total.f("lenient") or 0), 9) > percent)


def test_the_boundary_of_someone_in_no_reliable_pair_is_not_among_the_agreeing_spans():
    document = work("oral film tablet", [("tablet", "Form")], [("film tablet", "Form")], [("oral film tablet", "Form")])
    missed_by_the_third = [work("syrup", [("syrup", "Form")], [("syrup", "Form")], [])] * 3
    decision = by_paper(document, missed_by_the_third)
    assert [span.quote(document.text) for span in decision.gold] == ["film tablet"]
    assert not decision.undecided


@given(any_spans, any_spans)
def test_as_many_boundaries_are_versions_as_the_agreement_measure_pairs(first, second):
    document = MarkedText("", {1: first, 2: second})
    found = list(versions(document, overlaps_among(candidates_of(document.spans))))
    assert len(found) == sum(matches.partial for matches in by_label(first, second).values())


def test_votes_on_relations_are_counted_by_their_keys():
    treats = Relation("Treats", Span(0, 7, "Drug").key, Span(12, 16, "Disease").key)
    stated = Relation("Treats", "MESH:D001241", "MESH:D006073")
    candidates = candidates_of({1: [treats.replace(source="rule")], 2: [treats, stated]})
    assert [(one.annotation, list(one.marks)) for one in candidates] == [(stated, [2]), (treats, [1, 2])]
