"""Rules for relations and categories, on documents whose spans are marked as [Label words]."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.text import Label, Scheme
from annotator.text.annotations import Category
from annotator.text.document import Section
from annotator.text.label import Group
from preannotate.pipeline import Pipeline
from preannotate.sources import patterns
from preannotate.sources.rule_kinds import compile_rule
from preannotate.sources.rules import Rule
from tests.preannotate.learner.cast import marked
from tests.sizes import examples

DESIGN = Group("Design", one_of=True)
SCHEME = Scheme(
    (
        *map(Label, ["Drug", "Dose", "Route", "Frequency", "Disease"]),
        *(Label(name, kind="relation", heads=("Drug",), tails=(name,)) for name in ("Dose", "Route", "Frequency")),
        Label("Causes", kind="relation", heads=("Drug", "Disease"), tails=("Disease",)),
        Label("With", kind="relation", directed=False, heads=("Drug",), tails=("Drug",)),
        Label("Induces", kind="relation", between="concepts", heads=("Drug",), tails=("Disease",)),
        *(Label(name, kind="category", group=DESIGN) for name in ("Trial", "Review")),
        *(Label(name, kind="category") for name in ("Dosed", "Children")),
    )
)
TWO_DRUGS = (
    "[Drug metformin] [Dose 500 mg] [Frequency twice daily] and [Drug lisinopril] [Dose 10 mg] [Frequency daily]"
)


def link(label, pattern, **options):
    return Rule(options.pop("name", label), label, pattern, kind="relation", **options)


def pipeline_of(*rules):
    return Pipeline(SCHEME, [compile_rule(rule, SCHEME) for rule in rules])


def completed(document, *rules):
    pipeline = pipeline_of(*rules)
    found = pipeline.completed(document, document.spans)
    assert pipeline.failures == {}
    return found


def links(text, *rules):
    document = marked(text)
    return [relation.quote(document.text) for relation in completed(document, *rules).relations]


def categories(text, *rules):
    return [category.label for category in completed(marked(text), *rules).categories]


def test_each_drug_gets_its_own_dose_route_and_frequency():
    rules = [link(name, "{{@Drug}} {{...}} {{@" + name + "}}") for name in ("Dose", "Route", "Frequency")]
    assert links(TWO_DRUGS, *rules) == [
        *("metformin → 500 mg", "metformin → twice daily"),
        *("lisinopril → 10 mg", "lisinopril → daily"),
    ]
    assert links("[Drug aspirin], [Drug heparin] ([Dose 5 U]) [Route s.c.] [Frequency bid]", *rules) == [
        *("heparin → 5 U", "heparin → s.c.", "heparin → bid")
    ]


@pytest.mark.parametrize(
    ("between", "is_linked"),
    [
        *((between, True) for between in (" ", ", ", " 2.5 p.o. ", " approx. every ", " x" * 49 + " ")),
        *((between, False) for between in (". ", " stopped. Then ", "\n", "? ", " x" * 51 + " ")),
    ],
)
def test_a_gap_is_short_and_stays_in_its_sentence(between, is_linked):
    rule = link("Dose", "{{@Drug}} {{...}} {{@Dose}}", ignore_case=True)
    assert bool(links(f"[Drug a]{between}[Dose 5 mg]", rule)) == is_linked


def test_a_word_beside_a_gap_is_a_whole_word():
    rule = link("Causes", "{{@Disease}} {{...}} after {{@Drug}}")
    assert links("[Disease rash], soon after [Drug a]. [Disease Gout] and thereafter [Drug b]", rule) == ["a → rash"]


def test_a_link_goes_the_way_that_the_scheme_allows_or_else_as_the_rule_says():
    assert links("[Dose 5 mg] of [Drug a]", link("Dose", "{{@Dose}} of {{@Drug}}")) == ["a → 5 mg"]
    text, pattern = "[Disease coma] from [Disease stroke]", "{{@Disease}} from {{@Disease}}"
    assert links(text, link("Causes", pattern)) == ["coma → stroke"]
    assert links(text, link("Causes", pattern, backwards=True)) == ["stroke → coma"]
    assert links(text, link("Causes", "(?P<tail>{{@Disease}}) from (?P<head>{{@Disease}})")) == ["stroke → coma"]


def test_matches_share_spans_and_a_link_without_direction_reads_in_order():
    rule = link("With", "{{@Drug}} and {{@Drug}}", backwards=True)
    assert links("[Drug a] and [Drug b] and [Drug c]", rule) == ["a → b", "b → c"]


def test_a_repeated_placeholder_links_each_of_its_spans():
    rule = link("Dose", "{{@Drug}}({{...}}{{@Dose}})+")
    assert links("[Drug a] [Dose 1] or [Dose 2], [Drug b] [Dose 3]", rule) == ["a → 1", "a → 2", "b → 3"]


def test_marks_choose_the_ends_among_more_spans_and_only_allowed_pairs_are_linked():
    rule = link("Frequency", "(?P<head>{{@Drug}}) {{@Dose}} (?P<tail>{{@Frequency}})")
    assert links(TWO_DRUGS, rule) == ["metformin → twice daily", "lisinopril → daily"]
    either = "(?P<head>{{@Drug}}|{{@Disease}}) gave (?P<tail>{{@Disease}})"
    assert links("[Drug a] gave [Disease b] gave [Disease c]", link("Causes", either)) == ["a → b", "b → c"]


def test_concepts_are_linked_from_mentions_that_have_ids():
    document = marked("[Drug a] gave [Disease b]. [Drug c] gave [Disease d]. [Drug a] gave [Disease b].")
    ids = {"a": "C1", "b": "D1|D2", "c": "NIL", "d": "D3"}
    document = document.replace(
        spans=tuple(one.replace(concept=ids[one.quote(document.text)]) for one in document.spans)
    )
    found = completed(document, link("Induces", "{{@Drug}} gave {{@Disease}}"))
    assert [relation.ends for relation in found.relations] == [("C1", "D1"), ("C1", "D2")]


def test_a_suggestion_names_the_rule_with_the_highest_priority():
    low, high = link("Dose", "{{@Drug}} {{@Dose}}"), link("Dose", "{{@Drug}}.{{@Dose}}", name="High", priority=60)
    found = completed(marked("[Drug a] [Dose 1]"), low, high, Rule("Any dose", "Dosed", "{{@Dose}}", reason="has one"))
    assert [(one.source, one.entry, one.reason) for one in (*found.relations, *found.categories)] == [
        ("rule", "High", "matches the rule “High”"),
        ("rule", "Any dose", "has one"),
    ]


def test_a_one_of_group_gets_one_category_and_a_files_own_comes_first():
    rules = [Rule("t", "Trial", "random"), Rule("r", "Review", "review", priority=60)]
    rules += [Rule("c", "Children", tokens=({"LOWER": "children"},)), Rule("d", "Dosed", "{{@Dose}}")]
    assert categories("random [Dose 1]", *rules) == ["Dosed", "Trial"]
    assert categories("random review, Children [Dose 1]", *rules) == ["Children", "Dosed", "Review"]
    own = marked("random review").replace(categories=(Category("Trial"),))
    assert completed(own, *rules).categories == own.categories


def test_a_category_needs_no_span_where_its_pattern_can_do_without():
    assert categories("a dose", Rule("d", "Dosed", "{{@Dose}}|dose")) == ["Dosed"]


def test_a_rule_for_spans_has_the_version_that_frozen_learners_know_it_by():
    assert compile_rule(Rule("r", "Dose", r"\d+ mg", priority=60, kind="span"), SCHEME).version == "d076a2609f38"


def test_rules_fire_only_in_their_sections():
    document = marked("[Drug a] [Dose 1] x [Drug b] [Dose 2]").replace(sections=(Section(0, "1"), Section(6, "4.2")))
    rules = link("Dose", "{{@Drug}} {{@Dose}}", sections=("4",)), Rule("x", "Trial", "x", sections=("4",))
    found = completed(document, *rules)
    assert ([one.quote(document.text) for one in found.relations], found.categories) == (["b → 2"], ())


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (link("Dose", "mg"), "it has none. Try {{@Drug}} {{...}} {{@Dose}}"),
        (link("Dose", "{{@Drug}} mg"), "it has only {{@Drug}}"),
        (link("Route", "{{@Drug}} {{@Dose}} {{@Route}}"), "has 3 placeholders"),
        (link("Dose", "{{@Drug}} {{@Route}}"), "“Dose” may not join Drug and Route: it leads from Drug to Dose"),
        (link("Dose", "(?P<tail>{{@Drug}}) (?P<head>{{@Dose}})"), "may not lead from Dose to Drug"),
        (link("Dose", "(?P<head>{{@Drug}}) {{@Dose}}"), "mark both ends"),
        (link("Dose", "(?P<head>{{@Drug}}) (?P<tail>{{@Dose}})|(?P<tail>mg)"), "nothing but placeholders"),
        (link("Dose", "{{@Drug}} [{{@Dose}}]"), "inside [ ]"),
        (link("Dose", "{{@Drug}} {{@Causes}}"), "“Causes” is a relation label, and a span label is needed"),
        (link("Dose", "", tokens=({"LOWER": "a"},)), "needs a regular expression"),
        (link("Trial", "x"), "“Trial” is a category label"),
        (Rule("r", "Trial", "x", attributes={"a": "b"}), "only spans have attributes"),
    ],
)
def test_a_fault_in_a_rule_is_named(rule, cause):
    with pytest.raises(InputError) as raised:
        compile_rule(rule, SCHEME)
    assert cause in raised.value.cause


def test_a_rule_that_is_too_slow_or_links_everything_is_stopped_and_the_others_go_on(monkeypatch):
    monkeypatch.setattr(patterns, "time_limit", lambda text: 0.05)
    slow = link("Dose", r"{{@Drug}} (a|aa|a+)+(?=\1b){{@Dose}}", name="slow")
    every = link("Dose", "({{@Drug}} )+({{@Dose}} )+", name="every", whole_words=False)
    pipeline = pipeline_of(slow, every, link("Dose", "{{@Drug}} {{@Dose}}"))
    document = marked("[Drug x] " + "a" * 80 + "cb " + "[Drug x] " * 90 + "[Dose 1] " * 90)
    assert len(pipeline.completed(document, document.spans).relations) == 1
    assert "took too long" in pipeline.failures["slow"]
    assert "would make over" in pipeline.failures["every"]


WORDS = ["[Drug a]", "[Dose 1]", "[Disease b]", "[Drug c [Dose 2]]", "and", ". X", "\ua000", "\ua002\ua003"]


@examples(100)
@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_no_end_dangles_and_the_scheme_allows_every_link(words):
    document = marked(" ".join(words))
    rules = [link("Dose", "{{@Drug}}({{...}}{{@Dose}})+"), link("With", "{{@Drug}}.*{{@Drug}}")]
    rules.append(link("Causes", "(?P<head>{{@Drug}}|{{@Disease}}).*?(?P<tail>{{@Disease}})"))
    found = completed(document, *rules)
    for relation in found.relations:
        assert SCHEME.allows(relation)
        assert {*relation.ends} <= {span.key for span in found.spans}
