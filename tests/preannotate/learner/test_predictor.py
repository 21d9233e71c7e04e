from io import BytesIO
from zipfile import ZipFile

import msgspec
import pytest

from preannotate.learner import providers, reranker, storage
from preannotate.learner.predictor import Prediction
from preannotate.learner.tokens import Tokens
from preannotate.pipeline import Pipeline
from preannotate.sources.entries import Entry
from tests.preannotate.cast import dictionary
from tests.preannotate.learner.cast import SCHEME, found, marked, notes, prepared, taught

TERMS = Pipeline(SCHEME, [dictionary(Entry(("Monday",), "Dose"))])  # which people always remove
LAST = marked("Kelson of ward nine will ring about the [Disease bill].", "private-record")


@pytest.fixture(scope="module")
def learner():
    return taught([*notes(60), LAST], TERMS)


def unzipped(packed):
    archive = ZipFile(BytesIO(packed))
    return {name: archive.read(name) for name in archive.namelist()}


def test_a_predictor_loaded_by_itself_predicts_the_same(learner):
    loaded = storage.load_predictor(storage.dump_predictor(learner.predictor))
    for document in [*notes(10, seed=1, sentences=5), LAST]:
        doc, given = prepared(document, TERMS), [span.pieces for span in document.spans]
        assert loaded.suggest(doc, SCHEME) == learner.predictor.suggest(doc, SCHEME) != ()
        labels = ["Disease", "Drug"]
        assert loaded.classify(doc, given, labels) == learner.predictor.classify(doc, given, labels)


def test_a_loaded_predictor_still_stands_aside_for_a_better_pipeline():
    learner = taught(["[Disease gout]", "gout, gout", "[Disease flu]"])
    loaded, doc = storage.load_predictor(storage.dump_predictor(learner.predictor)), prepared(marked("flu"))
    assert loaded.suggest(doc, SCHEME) == () != loaded.predict(doc, SCHEME)


def test_a_predictor_s_bytes_hold_no_training_sentence_and_no_document_s_id(learner):
    secrets = [LAST.id, *(sentence for one in (*notes(60), LAST) for sentence in one.text.split(". "))]
    checkpoint = b"".join(unzipped(storage.dump_checkpoint(learner)).values())
    predictor = b"".join(unzipped(storage.dump_predictor(learner.predictor)).values())
    assert all(secret.encode() in checkpoint for secret in secrets)
    assert not any(secret.encode() in predictor for secret in secrets)


def test_a_predictor_s_words_are_not_stored_in_the_order_of_a_text(learner):
    stored = msgspec.msgpack.decode(unzipped(storage.dump_predictor(learner.predictor))["rest"])
    words = list(stored["memory"]["words"]["by_key"])
    assert set(Tokens(LAST.text).keys) < set(words) and words == sorted(words)


def test_predicting_changes_nothing(learner):
    before = unzipped(storage.dump_checkpoint(learner))
    assert found(learner, notes(1, seed=3)[0].text, TERMS)
    assert unzipped(storage.dump_checkpoint(learner)) == before


def test_every_candidate_has_the_same_named_features(learner):
    prediction = Prediction(learner.predictor, prepared(marked("On Monday, kotitis (KT) and KT got a bill."), TERMS))
    features = dict(zip(prediction.candidates.all, prediction.named_features(), strict=True))
    [(numeric, categorical)] = {(tuple(one.numeric), tuple(one.categorical)) for one in features.values()}
    assert (len(numeric), len(categorical)) == (reranker.NUMERIC, reranker.CATEGORICAL)
    monday, bill = features[1, 2, "Dose"], features[11, 12, "Disease"]
    assert monday.numeric["is_static"] and monday.numeric["share_left"] > 0.9
    assert bill.numeric["was_labelled_last_time"] and bill.categorical["word_before"] == ["a"]


def test_the_tagger_learns_from_one_more_provider(monkeypatch):
    class Indentation:
        """Spaces are no tokens, so nothing else sees how many there are."""

        names = ("is_indented",)

        def columns(self, doc, recall):
            yield [1 + doc.document.text.endswith("  ", 0, start) for start in doc.tokens.starts]

    monkeypatch.setattr(providers, "PROVIDERS", [*providers.PROVIDERS, Indentation()])
    names = [span.quote(one.text) for one in notes(50) for span in one.spans]
    texts = [f"saw  [Drug {name}] here" if number % 2 else f"saw {name} here" for number, name in enumerate(names)]
    learner = storage.load_checkpoint(storage.dump_checkpoint(taught(texts)))
    assert found(learner, "saw  wuxomab here") == [("wuxomab", "Drug")]
    assert found(learner, "saw wuxomab here") == []
