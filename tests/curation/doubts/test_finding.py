import json
import os
import subprocess
import sys
from functools import partial

import pytest

from annotator import formats
from annotator.text import Attribute, Document, Label, Scheme, Span
from annotator.text.edits import apply_edits
from curation.doubts.finding import folds, ranking
from curation.doubts.finding.fixes import scheme_shown_by
from curation.doubts.finding.ranking import find_doubts
from curation.doubts.finding.usage import TokenisedText
from preannotate.learner.learner import Learner
from preannotate.learner.prepared import prepare
from preannotate.pipeline import Pipeline
from tests.commands import run
from tests.curation.doubts.corpus import ASPIRIN, FRAME, GOUT, consistent, marked

PREPARE = partial(prepare, pipeline=Pipeline(Scheme()))
FAILURE = "[renal failure|Disease|MESH:D051437]"
# For each kind of fix: what stands in the place of the drug and the disease, and what should.
ERRORS = {
    "add": (("aspirin", GOUT), (ASPIRIN, GOUT)),
    "relabel": (("[aspirin|Disease]", GOUT), (ASPIRIN, GOUT)),
    "lengthen": ((ASPIRIN, "renal [failure|Disease]"), (ASPIRIN, FAILURE)),
    "join": ((ASPIRIN, "[renal|Disease] [failure|Disease]"), (ASPIRIN, FAILURE)),
    "shorten": (
        ("[aspirin|Drug] to adults [with gout|Disease] or", GOUT),
        (f"[aspirin|Drug] to adults with {GOUT} or", GOUT),
    ),
    "word": (("a[spirin|Drug]", GOUT), (ASPIRIN, GOUT)),
    "concept": (("[aspirin|Drug|MESH:D006493]", GOUT), (ASPIRIN, GOUT)),
    "remove": ((ASPIRIN, f"[cohort|Disease] {GOUT}"), (ASPIRIN, f"cohort {GOUT}")),
    "split": (("[aspirin to adults with gout|Disease] or", FAILURE), (f"{ASPIRIN} to adults with {GOUT} or", FAILURE)),
}


def doubts_in(documents, scheme=None):
    return find_doubts(documents, scheme or scheme_shown_by(documents), PREPARE)


def test_a_consistent_corpus_has_no_doubts_and_rare_is_not_wrong():
    assert doubts_in([*consistent(), marked("rare", "Nobody expected [zolmirex|Drug] there.")]) == []


@pytest.mark.parametrize("kind", ERRORS)
def test_each_kind_of_error_comes_first_with_the_fix_that_mends_it(kind):
    wrong, right = (marked("odd", FRAME.format(*words, 99)) for words in ERRORS[kind])
    first = doubts_in([*consistent(), wrong])[0]
    assert (first.document, first.kind) == ("odd", kind)
    assert apply_edits(wrong.annotations, first.edits) == right.annotations
    assert first.reason.endswith(".")


def test_a_phrase_inside_a_longer_span_is_not_unmarked():
    longer = [marked(f"l{at}", f"It was [heparin toxicity syndrome|Disease] on day {at}.") for at in range(3)]
    assert doubts_in([*consistent(), *longer]) == []


def test_an_abbreviation_means_what_its_document_says():
    known = [marked(f"k{at}", f"Adults with [PD|Disease] were in group {at}.") for at in range(6)]
    plain = marked("plain", "Adults with PD were in group 8.")
    defined = marked("defined", "Adults with protein deprivation (PD) were in group 9.")
    scores = {one.document: one.score for one in doubts_in([*consistent(), *known, plain, defined])}
    assert scores["plain"] > 2 * scores.get("defined", 0)


def test_a_name_with_two_senses_is_doubted_only_where_its_surroundings_agree():
    towns = ("Leeds", "Derby", "Luton", "Stoke")
    news = [marked(f"n{at}", f"The mayor spoke in [{town}|Town] on day {at}.") for at, town in enumerate(towns * 6)]
    teams = [marked(f"t{at}", f"[Rovers {chr(65 + at)}|Team] {at} 4 2 points") for at in range(12)]
    odd = [marked("table", "[Leeds|Team] 7 4 2 points"), marked("slip", "The mayor spoke in [Derby|Team] on day 99.")]
    scores = {one.document: one.score for one in doubts_in([*news, *teams, *odd])}
    assert scores["slip"] > 0.5 > scores.get("table", 0)


def test_a_corpus_that_labels_only_whole_words_gets_no_doubt_in_a_part_of_one(monkeypatch):
    monkeypatch.setattr(ranking, "NEVER", 0.02)
    compound = marked("compound", FRAME.format("aspirin-based pills", GOUT, 99))
    parts = [marked(f"p{at}", FRAME.format("[heparin|Drug]-based pills", GOUT, at)) for at in range(2)]
    assert doubts_in([*consistent(), compound]) == []
    assert [one.document for one in doubts_in([*consistent(), compound, *parts])] == ["compound"]


def test_one_long_document_is_checked_against_itself():
    written = " ".join([f"On day {day} she took [zolmirex|Drug]." for day in range(5)] + ["Then zolmirex ran out."])
    [doubt] = doubts_in([marked("only", written)])
    assert doubt.reason == "These words are labelled that way in all 5 mentions nearby."


def test_like_cases_share_a_name_and_step_back():
    missed = [marked(f"m{at}", FRAME.format("aspirin", GOUT, 100 + at)) for at in range(2)]
    one, other = doubts_in([*consistent(), *missed])
    assert one.case == other.case
    assert one.score > other.score


def test_a_fix_keeps_the_values_that_fit_and_starts_with_the_defaults():
    route, grade = Attribute("route", default="oral"), Attribute("grade")
    scheme = Scheme((Label("Drug", attributes=(route, Attribute("note"))), Label("Disease", attributes=(grade,))))
    odd = marked("odd", FRAME.format("aspirin", GOUT, 99))
    odd = odd.replace(spans=(Span(8, 15, "Disease", attributes={"grade": "2", "note": "x"}), *odd.spans))
    [edit] = doubts_in([*consistent(), odd], scheme)[0].edits
    assert edit.after.attributes == {"route": "oral", "note": "x"}


def test_no_learner_has_seen_the_text_that_it_judges_nor_more_than_the_cap(monkeypatch):
    learn, judged = Learner.learn, []

    def noting(learner, doc, *more):
        learner.predictor.texts = [*getattr(learner.predictor, "texts", ()), *doc.document.text.lower().split("\n")]
        learn(learner, doc, *more)

    monkeypatch.setattr(Learner, "learn", noting)
    monkeypatch.setattr(folds, "_probabilities", lambda own, doc: judged.append((own.texts, doc.document.text)) or {})
    copies = [one.replace(id=f"{one.id}'", text=one.text.upper()) for one in consistent()]
    monkeypatch.setattr(folds, "MOST_CHARACTERS", sum(len(one.text) for one in copies))
    monkeypatch.setattr(folds, "LEAST_PACKS", 20)
    doubts_in([*consistent(), *copies])
    lines = [(learned, line) for learned, text in judged for line in text.lower().split("\n")]
    assert len(judged) < len(lines) == 72
    assert all(len(learned) == 27 and line not in learned for learned, line in lines)


def test_short_documents_that_are_learned_together_keep_their_own_offsets(monkeypatch):
    monkeypatch.setattr(folds, "LEAST_PACKS", 12)
    documents = consistent()
    validation = folds.CrossValidation(documents, set(range(36)), PREPARE, scheme_shown_by(documents))
    for at, found in validation.probabilities(lambda steps: None).items():
        assert set(sorted(found, key=found.get)[-2:]) == set(TokenisedText(documents[at], 0).spans)


@pytest.mark.parametrize("documents", [[], [Document("a", "")], [Document("a", "Gout.")], [marked("a", "[ |X]\n")]])
def test_next_to_nothing_has_no_doubts(documents):
    assert doubts_in(documents) == []


def test_the_command_writes_the_same_lines_in_every_process(tmp_path):
    odd = [marked(kind, FRAME.format(*ERRORS[kind][0], 99 + at)) for at, kind in enumerate(("add", "join"))]
    formats.write_to(gold := tmp_path / "gold.jsonl", [*consistent(), *odd], "jsonl", formats.Notices())
    command = [sys.executable, "-c", "from forelabel.cli.main import main; main()", "doubts", gold]
    outputs = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1
    lines = {line["id"]: line for line in map(json.loads, outputs.pop().splitlines())}
    after = {"start": 8, "end": 15, "label": "Drug", "concept": "MESH:D001241", "text": "aspirin"}
    wanted = {"start": 8, "end": 15, "before": None, "after": after, "also": [], "fix": "Label “aspirin” as Drug."}
    assert lines["add"].items() >= wanted.items()
    assert lines["join"]["after"]["text"] == "renal failure"
    assert [(one["before"]["text"], one["after"]) for one in lines["join"]["also"]] == [("renal", None)]


def test_the_command_says_so_if_there_is_nothing_to_check(tmp_path):
    (plain := tmp_path / "plain.txt").write_text("Gout.\n")
    result = run("doubts", plain, "-o", tmp_path / "out.jsonl")
    assert (result.exit_code, (tmp_path / "out.jsonl").read_text()) == (0, "")
    assert "no spans to check" in result.output
