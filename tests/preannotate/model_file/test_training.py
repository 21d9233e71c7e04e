"""What a model learns, and what its card says."""

import pytest

from annotator.errors import InputError
from annotator.text import Annotations, Document
from annotator.text.annotations import Category
from preannotate.command_pipeline import describe
from preannotate.learner.learner import Learner
from preannotate.model_file.card import HOLDS, NO_SCORES, TRAVELS
from preannotate.model_file.model import Model
from preannotate.model_file.training import train
from tests.preannotate.learner.cast import marked, notes
from tests.preannotate.model_file.cast import RIGHT, TEXT, charts, said, sources, trained


def test_it_tags_every_layer_and_a_text_gets_the_same_in_any_company():
    model, others = trained(), charts(60, seed=1)
    assert said(model(TEXT)) == RIGHT
    tagged = list(model.pipe([*others, TEXT, ""]))
    assert (said(tagged[-2]), tagged[-2].id, tagged[-1].spans) == (RIGHT, "61", ())
    assert [one.id for one in tagged[:60]] == [one.id for one in others]
    with pytest.raises(TypeError, match="several texts"):
        next(model.pipe(TEXT))


def test_a_documents_own_annotations_are_replaced_and_its_metadata_stays():
    wrong = marked(f"[Drug She]{TEXT[3:]}", "own").replace(meta={"ward": 3}, annotator="ana")
    tagged = trained()(wrong)
    assert (said(tagged), tagged.id, tagged.meta, tagged.annotator) == (RIGHT, "own", {"ward": 3}, "")


def test_the_card_has_the_data_and_a_row_for_each_label_of_each_layer():
    card = trained().card
    assert (card.data, card.documents, card.tested_on) == ("made-up charts", 40, 8)
    assert card.words == sum(len(one.text.split()) for one in charts(40))
    rows = {(row.layer, row.name): (row.learned, row.gold) for row in card.rows if row.layer != "categories"}
    assert rows == {
        ("spans", "Disease"): (80, 16),
        ("spans", "Drug"): (40, 8),
        ("concepts", "Disease"): (80, 16),
        ("attributes", "Disease: Assertion"): (40, 8),
        ("relations", "Treats"): (40, 8),
    }
    assert (card.total("categories").learned, card.total().f1) == (40, 1)
    assert "| All | 120 | 24 | 100.0% | 100.0% | 100.0% |" in str(card)
    assert card.cautions == [HOLDS]


def test_the_scores_are_of_documents_that_it_had_not_seen_and_then_it_learns_them(monkeypatch):
    """Neither a copy of a tested text, nor another sentence of its source, was learned before."""
    own = notes(30)
    documents = [*own[:15], *own[:15], *(one.replace(source=f"s{at // 3}") for at, one in enumerate(own[15:]))]
    learned, tested, learn, annotations = [], [], Learner.learn, Model.annotations

    def learning(self, doc, *others):
        learned.append(doc.document)
        return learn(self, doc, *others)

    def scoring(self, doc):
        tested.append(doc.document)
        assert not any(doc.document.text == one.text or (doc.document.source or 0) == one.source for one in learned)
        return annotations(self, doc)

    monkeypatch.setattr(Learner, "learn", learning)
    monkeypatch.setattr(Model, "annotations", scoring)
    card = train(documents, sources()).card
    assert card.tested_on == len(tested) > 5 and len(learned) == 45
    assert card.total().gold == sum(len(one.spans) for one in documents if one.id in {own.id for own in tested})


def test_documents_that_a_learner_picked_are_not_scored():
    ways = ["random", "instructive", "rare", "instructive"] + ["rare"] * 16
    picked = [one.replace(meta={"picked": how}) for one, how in zip(notes(20), ways, strict=True)]
    assert train(picked, sources()).card.tested_on == 1


def test_with_few_documents_the_scores_are_undefined_and_with_no_annotation_there_is_no_model():
    card = train([marked("[Disease gout]")], sources()).card
    assert (card.method, card.total().f1) == (NO_SCORES, None) and "undefined" in str(card)
    with pytest.raises(InputError, match="nothing to learn"):
        train([Document("d", "gout")])


def test_a_corpus_of_categories_alone():
    texts = {"Sport": "The team won the match", "Health": "The nurse gave the dose"}
    documents = [
        Document(f"{label}{n}", f"{text} on day {n}.").annotated(Annotations(categories=(Category(label),)))
        for n in range(20)
        for label, text in texts.items()
    ]
    assert said(train(documents, sources())("A nurse gave a dose.")) == ["Health"]


def test_the_card_names_the_dictionaries_that_travel_with_it(tmp_path):
    (terms := tmp_path / "licensed.txt").write_text("zorbitis\nquaxosis")
    (rules := tmp_path / "rules.toml").write_text('[[rule]]\nname = "codes"\nlabel = "Drug"\npattern = "QX[0-9]+"')
    card = train(notes(5), describe("", [("Disease", terms)], [rules], None, background=False)[0]).card
    assert (card.cautions, card.rules) == ([HOLDS, TRAVELS], 1)
    assert "- licensed: 2 terms." in str(card)
