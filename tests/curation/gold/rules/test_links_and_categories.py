"""Gold by rule for relations and categories."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Annotations, Attribute, Category, Group, Label, Relation, Scheme, Span
from curation.gold.rules.deciding import Decider
from curation.gold.rules.precision import Review, with_fixes
from curation.gold.rules.reasons import kind_of
from curation.gold.rules.rivals import breaks_scheme
from curation.gold.rules.votes import MarkedText
from curation.gold.rules.weighing import RuleSettings
from tests.curation.cast import dictionary_judge, link, mark

TEXT = "oral aspirin 100 mg daily, then rash"
VERDICT = Group("Verdict", one_of=True)
LABELS = (
    Label("Drug"),
    Label("Dose"),
    Label("Disease"),
    Label("Dose", kind="relation"),  # a name may serve two kinds
    Label("Causes", kind="relation"),
    Label("With", kind="relation", directed=False),
    Label("Induces", kind="relation", between="concepts"),
    *(Label(name, kind="category", group=VERDICT) for name in ("Yes", "No", "Maybe")),
    Label("Trial", kind="category"),
)
SCHEME = Scheme(LABELS)
DRUG, ORAL, DOSE = mark(TEXT, "aspirin", "Drug"), mark(TEXT, "oral aspirin", "Drug"), mark(TEXT, "100 mg", "Dose")
RASH = mark(TEXT, "rash", "Disease")
DOSED = link("Dose", DRUG, DOSE)
YES, NO, MAYBE, TRIAL = map(Category, ("Yes", "No", "Maybe", "Trial"))
RULES = ["majority", "drugsemantics"]


def work(*people, scheme=SCHEME):
    return MarkedText.of(TEXT, {n: scheme.resolved(Annotations.of(own)) for n, own in enumerate(people)})


def decide(*people, rule="majority", scheme=SCHEME, others=(), **settings):
    document = work(*people, scheme=scheme)
    decider = Decider(RuleSettings(rule, **settings), [document, *others], scheme, dictionary_judge(scheme))
    return decider.decide([document])[0]


def beside_spans(annotations):
    return {one.bare(): kind_of(one) for one in annotations if not isinstance(one, Span)}


def test_a_link_counts_for_the_gold_span_that_its_own_span_was_counted_for():
    decision = decide([DRUG, DOSE, DOSED], [ORAL, DOSE, link("Dose", ORAL, DOSE)], [DRUG, DOSE])
    assert decision.annotations.relations == (DOSED.replace(reason="majority: 2 of 3 annotators"),)
    assert (decision.origin, beside_spans(decision.out)) == ("rule", {})


def test_only_those_who_marked_both_ends_vote_on_a_link():
    linked, unlinked = [DRUG, DOSE, DOSED], [DRUG, DOSE]
    [kept] = decide(linked, linked, unlinked, [DRUG], [DOSE]).annotations.relations
    assert kept.reason == "majority: 2 of 3 annotators who marked both ends"
    assert beside_spans(decide(linked, unlinked, unlinked).out) == {DOSED: "minority"}
    assert beside_spans(decide(linked, unlinked, [DRUG]).undecided) == {DOSED: "half of the annotators"}
    assert beside_spans(decide(linked, [DRUG], [DOSE]).undecided) == {DOSED: "only one marked both ends"}


def test_a_link_waits_for_an_undecided_end_and_goes_with_one_that_is_out():
    linked = [DRUG, DOSE, DOSED]
    assert beside_spans(decide(linked, [DRUG]).undecided) == {DOSED: "an end is undecided"}
    assert beside_spans(decide(linked, [DRUG], [DRUG]).out) == {DOSED: "an end is not in the gold"}
    dropped = decide(linked, [DRUG], drop_undecided=True)
    assert (dropped.origin, dropped.annotations.relations) == ("rule", ())


def test_a_link_without_a_direction_is_one_link_wherever_the_gold_boundary_puts_its_ends():
    nesting = Scheme((Label("Drug", overlap="nest"), Label("Dose", overlap="nest"), *LABELS[2:]))
    around, later = mark(TEXT, "aspirin 100 mg daily", "Drug"), mark(TEXT, "daily", "Drug")
    first, other = ([drug, DOSE, link("With", drug, DOSE)] for drug in (around, later))
    assert beside_spans(decide(first, other, [later, DOSE], scheme=nesting).gold) == {
        link("With", DOSE, later): "majority"
    }


@pytest.mark.parametrize("rival", [link("Causes", DRUG, DOSE), DOSED.reversed()])
def test_of_rival_labels_or_directions_the_majority_wins_and_a_split_vote_is_undecided(rival):
    one, other = [DRUG, DOSE, DOSED], [DRUG, DOSE, rival]
    assert beside_spans(decide(one, one, other).gold) == {DOSED: "majority"}
    split = decide(one, other, [DRUG, DOSE])
    assert beside_spans(split.undecided) == dict.fromkeys([DOSED, rival], "rivals split the vote")
    assert set(beside_spans(decide([*one, rival], [*one, rival], one).gold)) == {DOSED, rival}


def test_a_relation_between_concepts_stands_with_their_mentions():
    drug, rash, other = DRUG.replace(concept="C1"), RASH.replace(concept="D1"), RASH.replace(concept="D2")
    induces, unmentioned = Relation("Induces", "C1", "D1"), Relation("Induces", "C1", "D9")
    stated = [drug, rash, induces]
    assert beside_spans(decide(stated, stated, [drug, other]).gold) == {induces: "majority"}
    assert beside_spans(decide(stated, [drug, other]).undecided) == {induces: "an end is undecided"}
    assert beside_spans(decide(stated, [drug, other], [drug, other]).out) == {induces: "an end is not in the gold"}
    assert beside_spans(decide([drug, unmentioned], [drug, unmentioned], [drug]).gold) == {unmentioned: "majority"}


def test_a_group_that_takes_one_category_never_ends_with_two():
    assert beside_spans(decide([YES, TRIAL], [YES], [NO, TRIAL]).gold) == {YES: "majority", TRIAL: "majority"}
    assert beside_spans(decide([YES, NO], [YES, NO], [YES]).out) == {NO: "a rival won"}
    assert beside_spans(decide([YES, NO]).undecided) == {YES: "rivals tie", NO: "rivals tie"}
    assert set(beside_spans(decide([YES], [NO], [MAYBE]).undecided).values()) == {"rivals split the vote"}
    assert decide([YES], [], []).origin == "rule"


@pytest.mark.parametrize("drop", [False, True])
def test_what_is_required_and_left_empty_leaves_the_document_undecided(drop):
    needed = Group("Verdict", one_of=True, required=True)
    asking = Scheme(tuple(Label(name, kind="category", group=needed) for name in ("Yes", "No")))
    for people in ([[YES], [], []], [[YES], [NO]], [[]]):
        assert decide(*people, scheme=asking, drop_undecided=drop).origin == "undecided"
    assert decide([YES], [YES], [], scheme=asking, drop_undecided=drop).origin == "rule"

    routed = Scheme((Label("Drug", attributes=(Attribute("route", required=True),)),))
    oral, rectal = (DRUG.replace(attributes={"route": route}) for route in ("oral", "rectal"))
    [waiting] = decide([oral], [rectal], scheme=routed, drop_undecided=drop).undecided
    assert waiting.reason == "required but empty: route"
    assert decide([oral], [DRUG], scheme=routed, drop_undecided=drop).origin == "rule"


def test_the_papers_rule_takes_links_and_categories_from_a_reliable_pair_and_asks_no_dictionary():
    linked, unlinked = [DRUG, DOSE, DOSED, YES], [DRUG, DOSE]
    decision = decide(linked, linked, [*unlinked, NO, TRIAL], rule="drugsemantics")
    assert beside_spans(decision.gold) == {DOSED: "agreement", YES: "agreement"}
    assert beside_spans(decision.out) == {NO: "a rival won"}
    assert beside_spans(decision.undecided) == {TRIAL: "no dictionary to judge"}
    # Their F for the span label Dose is 100, and for the relation of that name 50.
    unreliable = decide(linked, linked, rule="drugsemantics", others=[work(linked, unlinked)] * 2)
    assert beside_spans(unreliable.undecided) == dict.fromkeys([DOSED, YES], "no dictionary to judge")


def test_a_link_follows_a_near_miss_that_a_lead_has_fixed():
    cut = mark(TEXT, "aspiri", "Drug")
    fixed = with_fixes(work([cut, DOSE, link("Dose", cut, DOSE), YES]), {("Drug", "aspiri"): Review("near", "aspirin")})
    assert fixed.work_of(0) == Annotations.of([DRUG, DOSE, DOSED, YES])


@st.composite
def someones_work(draw):
    """Spans that do not overlap, with any links between them or their concepts, and a verdict or none."""
    spans = [
        Span(
            5 * place + draw(st.integers(0, 1)),
            5 * place + draw(st.integers(2, 5)),
            label,
            concept=draw(st.sampled_from("XY")),
        )
        for place in range(4)
        if (label := draw(st.sampled_from(["Drug", "Drug", "Drug", "Dose", ""])))
    ]
    possible = [link(name, one, other) for name in ("Dose", "With") for one in spans for other in spans if one != other]
    possible += [
        Relation("Induces", one.concept, other.concept)
        for one in spans
        for other in spans
        if one.concept < other.concept
    ]
    links = draw(st.lists(st.sampled_from(possible), max_size=8)) if possible else []
    return [*spans, *links, *draw(st.sampled_from([[], [YES], [NO], [YES, TRIAL]]))]


@given(st.lists(someones_work(), min_size=1, max_size=5), st.sampled_from(RULES), st.booleans(), st.data())
def test_no_end_dangles_and_the_order_of_annotators_makes_no_difference(people, rule, drop, data):
    settings = {"rule": rule, "drop_undecided": drop, "f_threshold": 30}
    decision = decide(*people, **settings)
    gold = decision.annotations
    ends = {end for span in gold.spans for end in (span.key, *span.concepts)}
    assert all(set(relation.ends) <= ends and relation.head != relation.tail for relation in gold.relations)
    assert not breaks_scheme(SCHEME, gold)
    assert SCHEME.resolved(gold) == gold
    assert decide(*data.draw(st.permutations(people)), **settings) == decision


@given(someones_work(), st.integers(1, 4), st.sampled_from(RULES))
def test_unanimous_work_is_the_gold(own, people, rule):
    decision = decide(*[own] * people, rule=rule)
    assert decision.annotations.bare() == SCHEME.resolved(Annotations.of(own))
    assert not decision.undecided
