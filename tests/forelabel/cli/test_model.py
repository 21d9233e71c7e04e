"""`train`, and `suggest --model`."""

import pytest

from annotator import formats
from annotator.text import Document, Span
from preannotate.model_file.card import HOLDS, TRAVELS
from tests.commands import figures, run
from tests.preannotate.encoder.stand_in import SIZES, StandIn
from tests.preannotate.model_file.cast import RIGHT, TEXT, charts, said, trained


@pytest.fixture
def gold(tmp_path):
    formats.write_to(path := tmp_path / "gold.jsonl", charts(30), "jsonl", formats.Notices())
    return path


@pytest.fixture
def texts(tmp_path):
    (path := tmp_path / "texts.csv").write_text(f"id,text,ward\na,{TEXT},3\nb,Nothing.,4\n")
    return path


@pytest.fixture
def model(tmp_path):
    return tmp_path / "ward.forelabel"


def suggested(texts, model, *options):
    result = run("suggest", texts, "--model", model, "-o", out := texts.with_name("out.jsonl"), *options)
    assert result.exit_code == 0, result.output
    return list(formats.read(out))


def test_a_model_of_every_layer_tags_any_input(gold, texts, model):
    shown = run("train", gold, "-o", model).stdout
    assert all(part in shown for part in ("Disease: Assertion", "Treats", "30 documents", "of gold.jsonl", HOLDS))
    tagged = suggested(texts, model)
    assert [(one.id, one.meta) for one in tagged] == [("a", {"ward": "3"}), ("b", {"ward": "4"})]
    assert (said(tagged[0]), tagged[1].spans) == (RIGHT, ())


def test_a_corpus_s_ids_bring_their_vocabulary_along(texts, model, tmp_path):
    known = {"gout": "MESH:D006073", "asthma": "MESH:D001249", "migraine": "MESH:D008881"}
    corpus = [
        Document(f"{name}{day}", f"Has {name} today.", (Span(4, 4 + len(name), "Disease", concept=concept),))
        for name, concept in known.items()
        for day in range(5)
    ]
    formats.write_to(gold := tmp_path / "coded.jsonl", corpus, "jsonl", formats.Notices())
    assert "for the ids of Disease" in run("train", gold, "-o", model).stdout
    texts.write_text("text\nHas psoriasis today.\n")
    assert [span.concept for span in suggested(texts, model)[0].spans] == ["MESH:D011565"]


def test_a_dictionary_is_mapped_and_travels(gold, texts, model, tmp_path):
    (terms := tmp_path / "terms.txt").write_text("nothing")
    options = ("train", gold, "-o", model, "--no-background", "--dictionary", f"Illness={terms}")
    assert "no such label (see --map): Illness" in run(*options).stderr
    card = figures(*options, "--map", "Illness=Disease")
    assert (card["totals"]["spans"]["f1"], card["background"]) == (1, False) and TRAVELS in card["cautions"]
    terms.unlink()
    assert said(suggested(texts, model)[1])[0] == ("Nothing", "Disease", "")


def test_an_encoder_is_named_in_the_file_and_can_be_found_elsewhere(gold, texts, model, monkeypatch):
    encoder = StandIn(monkeypatch)
    assert figures("train", gold, "-o", model, "--no-background", "--encoder", "lab/small")["encoder"] == "lab/small"
    assert said(suggested(texts, model)[0]) == RIGHT and encoder.loads[-1] == ("lab/small", "commit-of-small")
    monkeypatch.setitem(SIZES, "moved", SIZES["lab/small"])
    assert said(suggested(texts, model, "--encoder", "moved")[0]) == RIGHT and encoder.loads[-1][0] == "moved"


def test_what_is_refused_leaves_no_file(gold, texts, model, tmp_path):
    def refusal(*arguments):
        result = run(*arguments)
        assert result.exit_code and not result.stdout and not (tmp_path / "out").exists()
        return result.stderr

    assert "-o model.forelabel" in refusal("train", gold)
    assert "nothing to learn" in refusal("train", texts, "-o", tmp_path / "out")
    assert "gold.jsonl: this is not a Forelabel model" in refusal(
        "suggest", texts, "--model", gold, "-o", tmp_path / "out"
    )
    trained().save(model)
    assert "Give yours to `train`" in refusal("suggest", texts, "--model", model, "--preset", "spc-es")
    assert "--keep does not go" in refusal("suggest", texts, "--model", model, "--keep")
