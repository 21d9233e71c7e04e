import pytest

from annotator.errors import InputError
from annotator.text import Document, Section
from preannotate.command_pipeline import assemble
from preannotate.pipeline import Pipeline
from preannotate.presets import NAMES
from preannotate.presets.declared import shipped_rules
from preannotate.sources.entries import Entry
from preannotate.sources.files import read_rules, rule_file
from preannotate.sources.patterns import in_time
from preannotate.sources.rules import Rule, RuleSource
from tests.preannotate.cast import SCHEME, dictionary, labelled, quotes, spans

RUNAWAY = r"(a|aa)+b"


def rule(pattern="", label="Disease", name="rule", **options):
    return RuleSource(Rule(name, label, pattern, **options), SCHEME)


def test_groups_choose_the_span_and_fill_attributes():
    dose = rule(r"take (?P<span>(?P<amount>\d+) (?P<unit_name>mg))", "Dose", ignore_case=True)
    [span] = spans("Take 20 mg", dose)
    assert (span.start, span.end, span.attributes) == (5, 10, {"amount": "20", "unit name": "mg"})
    assert (span.source, span.entry) == ("rule", "rule")


def test_a_rule_takes_whole_words_unless_told_otherwise():
    assert quotes("niño ni", rule("ni")) == ["ni"]
    assert quotes("niño ni", rule("ni", whole_words=False)) == ["ni", "ni"]


def test_empty_and_blank_matches_give_no_span():
    assert quotes("a  b", rule(r"x*|\s+", whole_words=False)) == []


def test_a_rule_can_be_kept_to_sections():
    found = spans("gout gout", rule("gout", sections=("6",)), sections=(Section(0, "4"), Section(5, "6.1")))
    assert [span.start for span in found] == [5]


def test_a_rule_grows_a_span_and_keeps_its_concept():
    sources = (
        dictionary(Entry(("aspirin",), "Drug", "X:1")),
        rule(r"\d+ mg", "Dose", "dose"),
        rule(r"(?P<strength>{{@Dose}}) of {{@Drug}}", "Drug", "grown"),
    )
    dose, drug = spans("5 mg of aspirin, 9 of water", *sources)
    assert (dose.end, drug.end, drug.concept, drug.attributes) == (4, 15, "X:1", {"strength": "5 mg"})
    asked = {"5 mg of aspirin": ["Drug", "Gene"]}
    assert list(Pipeline(SCHEME, sources).found_by_rules(asked).values()) == [{((0, 15),)}, set()]


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (
            [{"lower": "type"}, {"LIKE_NUM": True}, {"TEXT": {"REGEX": "^diab"}, "OP": "?"}],
            ["Type two diabetes", "type 1"],
        ),
        ([{"LOWER": {"IN": ["not"]}}, {"OP": "{1,2}"}], ["not type 1"]),
        ([{"LOWER": "type"}, {"IS_DIGIT": True, "OP": "!"}], ["Type two"]),
        ([{"LENGTH": {">=": 8}}], ["diabetes"]),
    ],
)
def test_token_patterns(tokens, expected):
    assert quotes("Type two diabetes, not type 1.", rule(tokens=tuple(tokens))) == expected


@pytest.mark.parametrize(
    "step",
    [{"TEXT": "TYPE"}, {"orth": {"in": ["TYPE"]}}, {"LOWER": "Type"}, {"TEXT": {"REGEX": "^TY", "NOT_IN": ["TYR"]}}],
)
def test_a_token_pattern_can_ignore_case(step):
    text = "Type two, not type 1 or tyr."
    assert quotes(text, rule(tokens=(step,))) == []
    assert quotes(text, rule(tokens=(step,), ignore_case=True)) == ["Type", "type"]


@pytest.mark.parametrize("runaway", [{"pattern": RUNAWAY}, {"tokens": ({"TEXT": {"REGEX": RUNAWAY + "$"}},)}])
def test_a_runaway_pattern_fails_only_its_own_rule(runaway, monkeypatch):
    monkeypatch.setattr("preannotate.sources.patterns.time_limit", lambda text: 0.05)
    pipeline = Pipeline(SCHEME, [rule(name="slow", **runaway), rule("gout"), dictionary("flu")])
    [found] = pipeline.suggest([Document("d7", "gout flu " + "a" * 80 + "cb!")])
    assert [span.entry for span in found] == ["rule", "flu"]
    assert list(pipeline.failures) == ["slow"]
    assert "d7" in pipeline.failures["slow"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pattern": "ab(c"}, "missing \\) at position 4"),
        ({"pattern": "a)(b"}, "closes nothing"),
        ({"pattern": "(?:(?:a{500}){500}){500}"}, "too large"),
        ({"pattern": "(?x)(?:a {500}) {5000}"}, "too large"),
        ({"pattern": "(" * 60 + ")" * 60}, "nested"),
        ({"pattern": "a" * 50_001}, "at most 50,000"),
        ({"pattern": "a", "label": "Food"}, "Choose from: Disease"),
        ({"pattern": "{{@Food}}"}, "“Food” is not a label"),
        ({"pattern": "a", "attributes": {"type": "other"}}, "indication, side effect"),
        ({}, "either a pattern or tokens"),
        ({"tokens": ({"LEMMA": "be"},)}, "token 1: LEMMA"),
        ({"tokens": ({}, {"LOWER": 3})}, "token 2: LOWER takes a text"),
        ({"tokens": ({"OP": "{3,1}"},)}, "is no OP"),
        ({"tokens": ({"LOWER": {"IN": "a"}},)}, "takes a list"),
    ],
)
def test_an_unsound_rule_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        rule(**options)


def test_a_search_that_only_had_to_wait_is_not_taken_for_a_runaway():
    def held_up(timeout):
        if timeout < 3:
            raise TimeoutError
        return "found"

    assert in_time(held_up, "text") == "found"


def test_a_rule_file_shares_lists_and_parts(tmp_path):
    (path := tmp_path / "rules.toml").write_text(
        """
        [lists]
        unit = ["mg", "mg al día"]
        [parts]
        dose = '\\d+ {{unit}}'
        [[rule]]
        label = "Dose"
        pattern = '{{dose}}'
        [[rule]]
        block = true
        pattern = 'see \\d+ mg'
        """,
        encoding="utf-8",
    )
    assert labelled(assemble(rule_files=[path])[0], "5 mg al dia, see 6 mg") == [("5 mg al dia", "Dose")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[rule]]\nlabel='A'\npattern='a'\n\n[[rule]]\nlabel='A'\npattern='('", "line 5.*not a valid regular"),
        ("\n[[rule]]\nlabel='A'\npattern='{{x}}'", "line 2: no list or part is called “x”"),
        ("[[rule]]\nlabel='A'\npatern='a'", "line 1.*patern"),
        ("[[rule]]\npattern='a'", "line 1.*no label"),
        ("[[rule]]\nlabel=", "not a valid rule file"),
        ("", "no rules"),
        (
            "[parts]\na='xxxxxxxxxx'\n"
            + "".join(f"{'a' * (n + 1)}='{('{{' + 'a' * n + '}}') * 9}'\n" for n in range(1, 12))
            + "[[rule]]\nlabel='A'\npattern='{{aaaaaaaaaaaa}}'",
            "at most",
        ),
    ],
)
def test_a_bad_rule_file_is_refused_with_its_line(tmp_path, text, message):
    (path := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InputError, match=f"rules.toml.*{message}"):
        assemble(rule_files=[path])


@pytest.mark.parametrize("preset", NAMES)
def test_rules_that_are_written_to_a_file_read_back_the_same(tmp_path, preset):
    odd = Rule('It\'s "odd"', "Dose", "'\\d\t\x7f", attributes={"unit name": "mg"}, sections=("4.8",))
    given = [*shipped_rules(preset), odd, Rule("Tokens", "Dose", tokens=({"LOWER": {"IN": ["a"]}, "IS_ALPHA": True},))]
    (path := tmp_path / "rules.toml").write_text(rule_file.written(given), encoding="utf-8")
    assert read_rules(path) == given


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"a": "{{b}}", "b": "{{a}}"}, "uses itself"),
        ({"a": "{{b}}"}, "no list or part is called “b”"),
        ({"a": "{{b}}" * 300, "b": "x" * 300}, "at most 50,000 characters"),
    ],
)
def test_parts_that_cannot_be_written_out_are_refused(parts, message):
    with pytest.raises(InputError, match=message):
        RuleSource(Rule("r", "Dose", "{{a}}", parts=parts), SCHEME)
