"""A text is split the same way for everyone, in one upload or in several."""

import pytest

from annotator.models import StoredDocument
from tests.annotator.actions.importing.cast import API
from tests.annotator.actions.importing.layer_cast import DOSE, LAYERS, SPANS, STUDIED, file, said

UNLINKED = {"spans": SPANS}
LINKED = {"spans": SPANS, "relations": [DOSE | {"label": "Causes", "tail": 2}]}
LONG_SPAN = {"spans": [{"start": 19, "end": 28, "label": "Causes"}]}


def names():
    return list(StoredDocument.objects.filter(batch__visible=True).order_by("offset").values_list("name", flat=True))


@pytest.mark.parametrize("across", [LINKED, LONG_SPAN])
def test_what_lies_across_an_earlier_cut_is_refused_and_each_way_out_works(leading, across):
    first = leading.upload(file(UNLINKED), "gold", split="sentences")
    for preview in (True, False):
        refused = leading.upload(file(across), "gold", split="sentences", preview=preview)
        assert "lies across a cut that an earlier import made" in refused["job"]["error"]
    assert leading.upload(file(across), "nothing", split="sentences")["outcome"]["known"] == 2
    assert (
        leading.upload(file(across), split="sentences", preview=True, **{"labels.Causes": ""})["preview"]["known"] == 2
    )
    assert names() == ["d0-s1", "d0-s2"]
    leading.undo(first)
    leading.upload(file(UNLINKED) | file(across, name="luis.jsonl"), split="sentences")
    assert "split in another way" in leading.client.post(f"{API}/uploads/{first['id']}/restore/").text
    assert names() == ["d0-s1-2"]


def test_sentences_that_a_link_has_joined_stay_so_for_a_later_upload(leading):
    leading.upload(file(LINKED), split="sentences")
    leading.upload(file(UNLINKED, name="luis.jsonl"), split="sentences")
    assert names() == ["d0-s1-2"]
    assert list(map(said, leading.exported(whole_texts=True))) == [said(LINKED), said(UNLINKED)]


def test_another_text_with_the_same_id_is_split_in_its_own_way(leading):
    leading.upload(file(UNLINKED | {"text": "Aspirin 100 mg. Was given. It made some bleeding."}), split="sentences")
    assert leading.upload(file(LINKED), split="sentences")["outcome"]["documents"] == 1


def mentioning(*starts):
    """Work that relates D1 to D2, and marks both in the sentences that start here."""
    spans = [
        {"start": start + at, "end": start + at + 1, "label": "Drug", "concept": concept}
        for start in starts
        for at, concept in ((4, "D1"), (6, "D2"))
    ]
    return {"text": "Has a b here. Has a b here. Has a b here.", "spans": spans, "relations": [STUDIED]}


def places(leading, layer):
    return [one["id"] for one in leading.exported(layer) if one.get("relations")]


def test_a_relation_between_concepts_is_in_the_same_sentence_whatever_each_person_mentions(leading):
    leading.upload(file(mentioning(0, 14, 28)) | file(mentioning(14, 28), name="luis.jsonl"), split="sentences")
    assert places(leading, "annotations") == ["d0-s2", "d0-s2"]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_later_upload_puts_it_where_the_project_has_it(leading, layer):
    leading.upload(file(mentioning(28)), layer, split="sentences")
    leading.upload(file(mentioning(0), name="luis.jsonl"), split="sentences")
    assert set(places(leading, layer)) == set(places(leading, "annotations")) == {"d0-s3"}
