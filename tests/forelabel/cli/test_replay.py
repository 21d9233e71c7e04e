import os
import subprocess
import sys

import msgspec
import pytest

from annotator import formats
from tests.commands import figures, run
from tests.preannotate.layer_learner import cast
from tests.preannotate.learner.cast import marked, notes


@pytest.fixture
def corpus(tmp_path):
    def write(name, documents, **renamed):
        documents = [marked(one, f"d{number}") if isinstance(one, str) else one for number, one in enumerate(documents)]
        documents = [
            one.replace(spans=tuple(span.replace(label=renamed.get(span.label, span.label)) for span in one.spans))
            for one in documents
        ]
        (path := tmp_path / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(documents))
        return path

    return write


def test_replay_s_figures_are_those_of_what_it_showed(corpus, tmp_path):
    gold, shown = corpus("gold", notes(60)), tmp_path / "shown.jsonl"
    replayed = figures("replay", gold, "-o", shown)
    assert figures("diff", shown, gold).items() <= replayed.items()
    assert replayed["curve"][0]["actions_saved"] == 0 < 0.8 < replayed["curve"][-1]["actions_saved"]
    assert replayed["curve"][-1] | {"actions_saved": 0} == {
        "documents": 60,
        "actions_saved": 0,
        "cumulative": replayed["actions_saved"],
    }
    assert replayed["actions_saved"] > 0.5 > 0.1 > figures("replay", gold, "--method", "strings")["actions_saved"]
    assert f"{replayed['actions_saved']:.1%}" in run("replay", gold).stdout


def test_replay_gives_the_same_bytes_in_every_process(corpus, tmp_path):
    command = [sys.executable, "-m", "forelabel", "replay", corpus("gold", notes(25)), "-o"]
    for seed in "12":
        subprocess.run([*command, tmp_path / seed], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert b'"score"' in (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_strings_waits_for_the_documents_that_a_browser_holds(corpus):
    replayed = figures("replay", corpus("gold", ["[Disease gout]"] * 10), "--method", "strings")
    assert (replayed["additions"], replayed["unchanged"]) == (4, 6)


@pytest.mark.parametrize("method", ["learner", "strings", "static"])
def test_a_dictionary_s_labels_are_suggested_only_as_the_corpus_s(corpus, tmp_path, method):
    (terms := tmp_path / "terms.txt").write_text("gout\n")
    gold = corpus("gold", ["[Disease gout]"] * 3)

    def replayed(label, *more):
        return figures("replay", gold, "--method", method, "--dictionary", f"{label}={terms}", *more)

    assert replayed("DISEASE")["actions_saved"] == replayed("Illness", "--map", "illness=Disease")["actions_saved"] == 1
    assert replayed("Illness")["shown"] == 0
    assert "Illness" in run("replay", gold, "--dictionary", f"Illness={terms}").stderr


def test_a_corpus_without_spans_has_no_saving(corpus):
    gold = corpus("gold", ["nothing here", "nor here"] * 4)
    assert figures("replay", gold)["actions_saved"] is None
    assert "undefined" in run("replay", gold).stdout


def test_several_annotators_copies_would_leak_so_one_must_be_chosen(corpus):
    gold = corpus("gold", [marked("[Disease gout]").replace(annotator=name) for name in ("ana", "luis")])
    assert "--annotator: ana; luis" in run("replay", gold).stderr
    assert figures("replay", gold, "--annotator", "ana")["documents"] == 1


def test_evaluate_scores_another_corpus_through_a_mapping(corpus):
    train, test = corpus("train", notes(60)), corpus("test", notes(15, seed=1), Drug="CHEM", Disease="DISO")
    assert "--map" in run("evaluate", "--train", train, "--test", test).stderr
    both = ("evaluate", "--train", train, "--test", test, "--map")
    for mapping, label in [("Drug=CHEM", "CHEM"), ("CHEM=Drug", "Drug")]:
        scores = figures(*both, mapping)
        assert list(scores["labels"]) == [label]
        assert scores["f1"] == scores["labels"][label]["f1"] > 0.9
    assert figures(*both, "Drug=DISO", "--map", "Disease=CHEM")["f1"] == 0


def test_with_spans_given_each_gets_a_label_and_the_test_s_own_is_not_looked_at(corpus):
    train = corpus("train", notes(40))
    test = corpus("test", ["[Drug wuxomab], [Disease quoxitis], [Drug zuxitis] and [Drug xipril]"])
    scores = figures("evaluate", "--train", train, "--test", test, "--given-spans")
    assert (scores["precision"], scores["recall"], scores["f1"]) == (0.75, 0.75, 0.75)
    assert (scores["labels"]["Disease"]["precision"], scores["labels"]["Drug"]["precision"]) == (0.5, 1)


def test_given_spans_with_one_label_to_choose_from_get_a_warning(corpus):
    both = "evaluate", "--train", corpus("train", notes(5)), "--test", corpus("test", ["[DISO gout], [CHEM aspirin]"])
    assert "Pair a second label" in run(*both, "--given-spans", "--map", "Disease=DISO").output
    assert "Pair a second" not in run(*both, "--given-spans", "--map", "Disease=DISO", "--map", "Drug=CHEM").output


def test_without_a_mapping_a_label_never_trained_on_counts_as_missed(corpus):
    train, test = corpus("train", ["has [Disease gout]"] * 3), corpus("test", ["has [Disease gout], [Dose 5 mg]"])
    scores = figures("evaluate", "--train", train, "--test", test)
    assert (scores["precision"], scores["recall"], scores["labels"]["Dose"]["precision"]) == (1, 0.5, None)


def test_a_corpus_without_spans_is_not_told_to_map_its_labels(corpus):
    labelled, bare = corpus("labelled", notes(2)), corpus("bare", ["No spans."])
    assert "test corpus has no spans" in run("evaluate", "--train", labelled, "--test", bare).stderr
    assert "training corpus has no spans" in run("evaluate", "--train", bare, "--test", labelled).stderr


@pytest.mark.parametrize(("mapping", "cause"), [("Drug", "X=Y"), ("Durg=Disease", "Choose from: Disease; Drug")])
def test_a_bad_mapping_is_refused(corpus, mapping, cause):
    train = corpus("train", notes(5))
    result = run("evaluate", "--train", train, "--test", train, "--map", mapping)
    assert result.exit_code and cause in result.stderr


def test_on_real_abstracts_the_learner_is_far_ahead_of_repeating_strings(shared_data, tmp_path):
    lines = (shared_data / "corpora" / "bc5cdr.jsonl").read_bytes().splitlines(keepends=True)
    (gold := tmp_path / "gold.jsonl").write_bytes(b"".join(lines[:150]))
    learner, strings = (figures("replay", gold, "--method", name)["actions_saved"] for name in ("learner", "strings"))
    assert learner > strings + 0.2


@pytest.mark.parametrize("layer", ["attributes", "relations", "categories"])
def test_another_layer_is_learned_and_its_figures_are_those_of_what_it_showed(tmp_path, layer):
    gold, shown = tmp_path / "gold.jsonl", tmp_path / "shown.jsonl"
    formats.write_to(gold, cast.notes(50), "jsonl", formats.Notices())
    replayed = figures("replay", gold, "--layer", layer, "-o", shown, "--no-background")
    assert replayed["actions_saved"] > 0.6
    assert figures("diff", shown, gold, "--layer", layer)["actions"] == replayed["actions"]
    assert sum(one["final"] for one in replayed["labels"]) == replayed["final"]
    assert figures("replay", gold, "--layer", layer, "--method", "static")["actions_saved"] == 0
