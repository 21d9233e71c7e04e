from itertools import pairwise, product
from math import exp, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Attribute, Document, Label, Scheme, Span
from preannotate.learner import memory, replay_buffer, storage, tagger
from preannotate.learner.prepared import prepare
from preannotate.learner.replay import AHEAD, METHODS, replay
from preannotate.learner.scores import Score, standing
from preannotate.learner.tokens import Tokens
from preannotate.pipeline import Pipeline
from preannotate.sources.dictionary import Dictionary, Labelling
from preannotate.sources.entries import Entry
from preannotate.sources.rules import Rule, RuleSource
from preannotate.sources.term_index import TermIndex
from tests.preannotate.learner.cast import NO_SOURCES, SCHEME, found, marked, notes, prepared, suggested, taught
from tests.sizes import examples


def with_terms(*entries, **options):
    return Pipeline(SCHEME, [Dictionary("list", TermIndex(entries), Labelling(SCHEME))], **options)


@pytest.fixture(scope="module")
def trained():
    packed = storage.dump_checkpoint(taught(notes(120)))
    return lambda: storage.load_checkpoint(packed)


def test_a_phrase_labelled_once_is_suggested_in_any_case_and_number():
    learner = taught(["He has [Disease renal cyst] now."])
    assert found(learner, "Renal cysts, or a renal  cyst?") == [("Renal cysts", "Disease"), ("renal  cyst", "Disease")]


def test_a_phrase_just_labelled_is_suggested_even_against_all_that_was_learned(trained):
    learner = taught(["Kelson will call about the [Disease bill]."], learner=trained())
    assert found(learner, "Then Rumez will call about the bill.") == [("bill", "Disease")]


def test_leaving_a_phrase_unlabelled_is_evidence_too():
    learner = taught(["[Drug lead] in paint", "this may lead to harm", "they lead the team", "roads lead there"])
    assert found(learner, "it will lead nowhere") == []


def test_names_never_seen_are_found_by_spelling_and_context(trained):
    text = "She was given wuxomab for her quoxitis. Wixson will call about the bill."
    assert found(trained(), text) == [("wuxomab", "Drug"), ("quoxitis", "Disease")]


def test_an_abbreviation_takes_its_long_form_s_label():
    def note(number, long, label):
        short = long[:2].upper() + "ABCDEFGHIJ"[number % 10]
        long += " " + short[-1].lower() + "orm"
        own = (lambda words: f"[{label} {words}]") if label else str
        return f"We studied {own(long)} ({own(short)}) here. Later {own(short)} came back."

    names = [(span.quote(one.text), span.label) for one in notes(40) for span in one.spans]
    learner = taught(note(number, *name) for number, name in enumerate(names))
    for long, label in [("wuxomab form", "Drug"), ("wuxitis form", "Disease")]:
        text = f"We studied {long} (WXF) here. Later WXF came back."
        assert found(learner, text) == [(long, label), ("WXF", label), ("WXF", label)]


def test_definitions_need_the_short_form_s_letters_in_order():
    tokens = Tokens("Acute renal failure (ARF) and a big dose (XYZ); ARF again, not arf.")
    [(long, mentions)] = tokens.definitions.values()
    assert tokens.offsets(*long) == (0, 19)
    assert [tokens.offsets(*place) for place in mentions] == [(21, 24), (48, 51)]


def test_stacked_and_nested_labels_are_learned():
    learner = taught(["He has [Disease [Abbreviation AIDS]].", "No [Disease [Drug aspirin] allergy] was seen."])
    assert found(learner, "Both AIDS and aspirin allergy were seen.") == [
        ("AIDS", "Abbreviation"),
        ("AIDS", "Disease"),
        ("aspirin", "Drug"),
        ("aspirin allergy", "Disease"),
    ]


def test_a_span_inside_one_of_its_own_label_is_learned():
    learner = taught(["He has [Disease [Disease gout] of the toe] now."] * 30)
    assert found(learner, "She has gout of the toe now.") == [("gout", "Disease"), ("gout of the toe", "Disease")]


def test_spans_overlap_only_where_the_scheme_allows_it_and_people_have_done_so():
    apart = taught(["[Disease aspirin allergy] was seen", "take [Drug aspirin] daily"])
    assert found(apart, "aspirin allergy was seen") == [("aspirin allergy", "Disease")]
    nested = taught(["[Disease [Drug aspirin] allergy] was seen"] * 3)
    assert len(found(nested, "aspirin allergy was seen", scheme=Scheme((Label("Disease"), Label("Drug"))))) == 1


def test_attributes_concept_and_fragments_follow_the_phrase():
    span = Span.over([(0, 4), (14, 20)], "Disease", attributes={"severity": "severe"}, concept="D008175")
    [again] = suggested(taught([Document("d", "lung and skin cancer", (span,))]), "Is lung and skin cancer rare?")
    assert again.bare() == span.shifted(3)


def test_an_attribute_that_does_not_follow_the_phrase_is_left_to_people():
    documents = [marked("has [Disease gout]", f"d{n}", attributes={"type": "abc"[n % 3]}) for n in range(9)]
    assert [span.attributes for span in suggested(taught(documents), "has gout")] == [{}]


def test_a_remembered_value_does_not_overrule_a_default():
    scheme = Scheme((Label("Disease", attributes=(Attribute("assertion", ("yes", "no"), default="yes"),)),))
    denials = [marked("no [Disease gout]", f"d{n}", attributes={"assertion": "no"}) for n in range(3)]
    learner = taught(denials, Pipeline(scheme), scheme=scheme)
    assert [span.attributes for span in suggested(learner, "has gout", Pipeline(scheme), scheme)] == [{}]


def test_a_rule_that_people_keep_is_not_undone_where_the_learner_would_doubt_it(trained):
    pipeline = Pipeline(SCHEME, [RuleSource(Rule(name="dose", label="Dose", pattern=r"\d+ ?mg"), SCHEME)])
    [span] = suggested(trained(), "Rumez will call about the 20 mg bill.", pipeline)
    assert (span.label, span.source, span.entry) == ("Dose", "rule", "dose")


def test_a_dictionary_term_that_people_remove_goes_and_the_others_stay():
    pipeline = with_terms(*(Entry((term,), "Drug") for term in ("water", "aspirin", "codeine")))
    learner = taught(["Take [Drug aspirin] with water."] * 12, pipeline)
    assert found(learner, "Take codeine with water.", pipeline) == [("codeine", "Drug")]


def test_terms_of_a_kind_that_has_no_label_still_teach():
    names = sorted({span.quote(one.text)[:4] for one in notes(80) for span in one.spans})
    drugs, others = names[::2], names[1::2]
    entries = [Entry((name,), types=("D02.1",)) for name in drugs]
    pipeline = with_terms(*entries, *(Entry((name,), types=("B01.2",)) for name in others))
    pairs = zip(drugs[1:], others[1:], strict=False)
    learner = taught(
        [f"saw [Drug {drug}] here" if turn else f"saw {other} here" for drug, other in pairs for turn in (0, 1)],
        pipeline,
    )
    assert found(learner, f"saw {drugs[0]} here", pipeline) == [(drugs[0], "Drug")]
    assert found(learner, f"saw {others[0]} here", pipeline) == []


def test_a_muted_phrase_is_never_suggested():
    learner = taught(["[Disease gout] and [Disease flu]"])
    assert found(learner, "gout and flu", with_terms(muted=[("Gout", "")])) == [("flu", "Disease")]


def test_a_later_version_of_a_document_replaces_the_earlier_one():
    learner = taught([marked("He has [Drug gout].")])
    taught([marked("He has [Disease gout].")], learner=learner, again=True)
    assert found(learner, "Was it gout?") == [("gout", "Disease")]
    assert len(learner.scores) == 1


def test_it_stands_aside_while_the_static_pipeline_does_better():
    pipeline = with_terms(Entry(("aspirin",), "Drug"))
    learner = taught(["[Disease gout] and [Drug aspirin]", "gout, gout and [Drug aspirin]", "[Disease flu]"], pipeline)
    assert [score.learner - score.static for score in learner.scores] == [0, 2, 0]
    assert found(learner, "flu and aspirin", pipeline) == [("aspirin", "Drug")]
    taught(["[Disease flu], [Disease flu] and [Disease flu]"], pipeline, learner)
    assert found(learner, "flu and aspirin", pipeline) == [("flu", "Disease"), ("aspirin", "Drug")]


def test_scratch_work_decides_once_there_is_enough_and_only_the_latest_work_counts():
    kept_as_shown, scratch = Score(10, 0, 5), Score(10, 6, 5, scratch=True)
    assert standing([scratch] * 9 + [kept_as_shown] * 20).learner_leads
    assert not standing([scratch] * 10 + [kept_as_shown] * 200).learner_leads
    assert standing([scratch] * 10 + [kept_as_shown] * 300).learner_leads
    assert not standing([kept_as_shown] * 500 + [Score(10, 6, 5)] * 50).learner_leads


def shown(documents, method="learner"):
    return [turn.shown for turn in replay(prepare(documents, NO_SOURCES), SCHEME, METHODS[method]())]


@pytest.mark.parametrize("method", ["learner", "strings"])
@pytest.mark.parametrize("changed", [0, 7, 19])
def test_changing_a_document_s_gold_changes_no_suggestion_up_to_the_three_after_it(method, changed):
    documents = notes(30)
    altered = list(documents)
    words = Tokens(documents[changed].text)
    spans = tuple(Span(start, end, "Dose") for start, end in zip(words.starts, words.ends, strict=True))
    altered[changed] = documents[changed].replace(spans=spans)
    before, after, first_affected = shown(documents, method), shown(altered, method), changed + AHEAD + 1
    assert before[:first_affected] == after[:first_affected]
    assert before[first_affected:] != after[first_affected:]


def test_a_stored_learner_goes_on_exactly_as_the_original():
    original = taught(notes(25))
    loaded = storage.load_checkpoint(storage.dump_checkpoint(original))
    for learner in (original, loaded):
        taught(notes(10, seed=1), learner=learner)
    assert np.array_equal(original.predictor.tagger.weights, loaded.predictor.tagger.weights)
    assert all(
        suggested(original, one.text) == suggested(loaded, one.text) != () for one in notes(3, seed=2, sentences=5)
    )


def test_what_is_kept_stays_within_its_limits(monkeypatch):
    monkeypatch.setattr(memory, "MOST_KEYS", 40)
    monkeypatch.setattr(replay_buffer, "MOST_TOKENS", 200)
    documents = notes(80)
    learner = taught(documents)
    assert 0 < len(learner.predictor.memory.phrases.by_key) <= 40 >= len(learner.predictor.memory.words.by_key)
    assert max(map(len, learner.predictor.memory.words.by_key.values())) == memory.SIGHTINGS
    assert 150 < sum(len(Tokens(one.text)) for one in learner.buffer.examples.values()) <= 200
    assert len(found(learner, documents[-1].text)) == len(documents[-1].spans)


def test_labels_beyond_the_tagger_s_room_are_left_to_the_memory(monkeypatch):
    monkeypatch.setattr(tagger, "MOST_LABELS", 1)
    learner = taught(["[Disease gout] needs [Drug aspirin]"] * 2)
    assert learner.predictor.tagger.labels == ["Disease"]
    assert found(learner, "aspirin for gout") == [("aspirin", "Drug"), ("gout", "Disease")]


def test_the_tagger_s_marginals_are_those_of_counting_every_tagging():
    scores = np.random.default_rng(1).normal(tagger.OUTSIDE, 1, (6, 1, 4))
    places = [(first, stop) for first in range(4) for stop in range(first + 1, 5)]

    def odds(first, stop):
        tags = (
            [tagger.WHOLE] if stop - first == 1 else [tagger.BEGIN, *[tagger.INSIDE] * (stop - first - 2), tagger.LAST]
        )
        return exp(sum(scores[at, 0, tag] - tagger.OUTSIDE for at, tag in enumerate(tags, first)))

    chosen = (
        [place for place, on in zip(places, ons, strict=True) if on] for ons in product((0, 1), repeat=len(places))
    )
    taggings = [own for own in chosen if all(one[1] <= other[0] for one, other in pairwise(own))]
    weights = [prod(odds(*place) for place in own) for own in taggings]
    marginals = tagger.Marginals(["X"], tagger._forward_backward(scores, [4, 2]))
    for place in places:
        expected = sum(weight for own, weight in zip(taggings, weights, strict=True) if place in own) / sum(weights)
        assert marginals.of(*place, "X") == pytest.approx(expected) == dict(marginals.above(1e-9))[*place, "X"]


@st.composite
def odd_documents(draw):
    text = "".join(draw(st.lists(st.sampled_from([*"ab A1.()\n\r🙂İß漢\u0301\xa0", "(AB)", "gout"]), max_size=25)))
    cuts = st.lists(st.integers(0, len(text)), min_size=2, max_size=4, unique=True).map(sorted)
    drawn = draw(st.lists(st.tuples(cuts, st.sampled_from(["Disease", "Drug"])), max_size=4)) if text else []
    return text, tuple(Span.over(zip(own[::2], own[1::2], strict=False), label) for own, label in drawn)


@examples(40)
@given(st.lists(odd_documents(), min_size=2, max_size=4))
def test_any_text_and_spans_give_sound_suggestions(drawn):
    scheme = Scheme((Label("Disease", overlap="nest"), Label("Drug")))
    learner = taught([Document(str(number), *one) for number, one in enumerate(drawn)], scheme=scheme)
    for text, _ in drawn:
        spans = learner.predictor.predict(prepared(Document("next", text)), scheme)
        assert not any(span.fault(len(text)) for span in spans)
        assert not any(scheme.conflict(one, other) for at, one in enumerate(spans) for other in spans[:at])
