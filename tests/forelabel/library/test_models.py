"""`suggest`, `train` and `load` give what their commands give."""

import pickle
from pathlib import Path

import pytest
from threadpoolctl import ThreadpoolController, threadpool_limits

import forelabel
from forelabel import Category, Document, InputError, Notice, Relation
from forelabel.blas import one_thread
from tests.commands import figures, run
from tests.preannotate.layer_learner.cast import note, notes, said

pytestmark = pytest.mark.filterwarnings("ignore::forelabel.Notice")
NEW = note("new", "acne", "codeine", family=True, heart=False)
LINK = '[[rule]]\nname = "near"\nkind = "relation"\nlabel = "Near"\npattern = "{{@Disease}} treated with {{@Drug}}"\n'


@pytest.fixture(autouse=True)
def _in_a_folder_with_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drugs.txt").write_text("codeine\naspirin\n")
    forelabel.write(notes(12), "gold.jsonl")


def test_a_model_gives_every_layer_however_it_is_asked(model, model_file):
    tagged = model(NEW.text)
    assert [span.key for span in tagged.spans] == [span.key for span in NEW.spans]
    assert said(tagged) == said(NEW)
    for same in (forelabel.load(model_file), pickle.loads(pickle.dumps(model))):
        assert same(NEW.text) == tagged
    for given in (model, model_file):
        assert forelabel.suggest([NEW.text], model=given) == [tagged]
    assert model.card.total().f1 == 1
    assert "| Drug |" in model._repr_markdown_()


def test_training_and_tagging_are_the_commands():
    options = "--dictionary Medicine=drugs.txt --map medicine=Drug --no-background -o by-command"
    card = figures("train", "gold.jsonl", *options.split())
    run("suggest", "gold.jsonl", "--model", "by-command", "-o", "tagged.jsonl")
    model = forelabel.train(
        "gold.jsonl", dictionaries={"Medicine": "drugs.txt"}, labels={"Medicine": "Drug"}, background=False
    )
    assert model.card.figures() == card
    assert forelabel.suggest("gold.jsonl", model=model) == forelabel.read("tagged.jsonl")


def test_suggesting_from_sources_is_the_command():
    Path("link.toml").write_text(LINK)
    Path("terms.csv").write_text("term,label\ngout,Disease\nacne,Disease\n")
    options = "--dictionary Drug=drugs.txt --dictionary terms.csv --rules link.toml -o out.jsonl"
    assert run("suggest", "gold.jsonl", *options.split()).exit_code == 0
    found = forelabel.suggest("gold.jsonl", dictionaries={"Drug": "drugs.txt", "": ["terms.csv"]}, rules="link.toml")
    assert found == forelabel.read("out.jsonl")
    assert {one.label for document in found for one in document.annotations.all} == {"Drug", "Disease", "Near"}
    [kept] = forelabel.suggest(NEW, rules=["link.toml"], keep=True)
    assert [one.label for one in kept.relations] == ["Near", "Treats"]


def test_picking_is_the_command(model, model_file):
    forelabel.write(notes(3), "done.jsonl")
    run("pick", "gold.jsonl", "--model", model_file, "-n", 4, "--except", "done.jsonl", "-o", "next.jsonl")
    picked = forelabel.pick("gold.jsonl", 4, model=model, taken=notes(3))
    assert (len(picked), picked) == (4, forelabel.read("next.jsonl"))


def test_one_of_several_annotators_has_to_be_chosen():
    both = [one.replace(annotator=name) for name in ("ana", "luis") for one in notes(3)]
    with pytest.raises(InputError, match="Choose one with annotator=: ana; luis"):
        forelabel.train(both)
    with pytest.raises(InputError, match="“Ana” is not one of: ana, luis"):
        forelabel.train(both, annotator="Ana")
    assert forelabel.train(both, annotator="ana", background=False).card.documents == 3


def test_documents_that_share_an_id_are_all_learned_as_those_of_a_file_are():
    with pytest.warns(Notice, match="id of an earlier one, now numbered: 2"):
        assert forelabel.train([one.replace(id="1") for one in notes(3)], background=False).card.documents == 3


def test_no_score_rests_on_documents_that_a_model_picked():
    ways = ["random", "rare", *["instructive"] * 8]
    picked = [one.replace(meta={"picked": way}) for one, way in zip(notes(10), ways, strict=True)]
    card = forelabel.train(picked, background=False).card
    assert (card.documents, card.tested_on) == (10, 1)
    with pytest.warns(Notice, match="in dev or test that a learner picked.*: 2$"):
        forelabel.write(picked[2:], "sets.zip", splits="75/25")


@pytest.mark.parametrize("seed", range(5))
def test_a_split_trains_on_what_a_learner_picked_and_tests_on_the_random_share(seed):
    ways = ["random", *["instructive"] * 4] * 4
    picked = [one.replace(meta={"picked": way}) for one, way in zip(notes(20), ways, strict=True)]
    forelabel.write(picked, "sets", to="jsonl", splits="80/10/10", seed=seed)
    found = {path.stem: [one.meta["picked"] for one in forelabel.read(path)] for path in Path("sets").iterdir()}
    assert found == {"train": ["instructive"] * 16, "dev": ["random"] * 2, "test": ["random"] * 2}


def test_a_blank_row_teaches_nothing_until_it_is_labelled():
    Path("a.csv").write_text("text,Design\nWe drew lots.,RCT\nWe watched.,Cohort\nNobody read this.,\n")
    assert figures("train", "a.csv", "--category-column", "Design", "--no-background", "-o", "m")["documents"] == 2
    rows = forelabel.read("a.csv", category_columns="Design")
    assert forelabel.train(rows, background=False).card.documents == 2
    rows[2] = rows[2].replace(categories=(Category("RCT"),))
    assert forelabel.train(rows, background=False).card.documents == 3


def test_slips_get_errors_that_name_the_fix(model):
    Path("link.toml").write_text(LINK)
    only_a_relation = Document("1", "Gout.", relations=(Relation("Is", "X:1", "X:2"),))
    for attempt, kind, words in [
        (lambda: forelabel.train(["No labels here."]), InputError, "nothing to learn from"),
        (lambda: forelabel.train("gold.jsonl", dictionary="drugs.txt"), TypeError, "Choose from: preset, dictionaries"),
        (lambda: forelabel.train("gold.jsonl", labels={"Pill": "Drug"}), InputError, "labels=: there is no label"),
        (lambda: forelabel.suggest(["gout"]), InputError, "Say where suggestions come from"),
        (lambda: forelabel.suggest(["gout"], preset="pubmed"), InputError, "not one of: .*pubmed-queries"),
        (lambda: forelabel.suggest(["gout"], vocabularies="mesh"), InputError, "mesh-diseases"),
        (lambda: forelabel.suggest(["gout"], rules="link.toml"), InputError, "keep=True"),
        (lambda: forelabel.suggest(["gout"], model=model, keep=True), InputError, "Give it alone"),
        (lambda: forelabel.pick(["gout"], 0), InputError, "from 1 to"),
        (lambda: forelabel.pick(["gout"], 1, random_percent=120), InputError, "random_percent: .* 0 to 100"),
        (lambda: forelabel.train(only_a_relation), InputError, "Relations are found between spans"),
        (lambda: forelabel.load("gold.jsonl"), InputError, "gold.jsonl: "),
        (lambda: forelabel.load("missing.forelabel"), FileNotFoundError, "missing.forelabel"),
        (lambda: model(float("nan")), TypeError, "Expected a text or a Document, not nan"),
        (lambda: model(["gout", "flu"]), TypeError, "Expected a text"),
        (lambda: model.pipe("gout"), TypeError, "call the model itself"),
    ]:
        with pytest.raises(kind, match=words):
            attempt()
    with pytest.warns(Notice, match=r"no such label \(see labels=\): Pill"):
        forelabel.train(notes(2), dictionaries={"Pill": "drugs.txt"}, background=False)


def test_a_stream_is_read_as_it_is_needed_and_empty_texts_keep_their_place(model):
    texts = (text for _ in range(10**9) for text in ("", NEW.text))
    tagged = model.pipe(texts)
    assert (next(tagged).replace(categories=()), len(next(tagged).spans)) == (Document("1", ""), 2)


def test_numpy_has_one_thread_only_while_a_model_works(model):
    def threads():
        return min(one["num_threads"] for one in ThreadpoolController().select(user_api="blas").info())

    with threadpool_limits(2, user_api="blas"):
        assert [threads() for _ in model.pipe(["gout", "acne"])] == [2, 2]
        first, second = one_thread(), one_thread()  # as two threads would interleave
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == 2
