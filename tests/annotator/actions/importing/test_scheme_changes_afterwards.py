"""Imported relations and the gold made from them, when the lead then changes the scheme."""

import pytest

from annotator.actions.category_groups import add_group
from annotator.actions.schemes import add_labels, change_label, merge_label, undo_merge
from annotator.models import Gold, StoredDocument
from annotator.text import Label
from tests.annotator.actions.importing.cast import API
from tests.annotator.actions.importing.layer_cast import DOSE, SPANS, file, label, said, told
from tests.support import run_jobs

BACKWARDS = [{"label": "Treated by", "head": "D2", "tail": "D1"}, {"label": "Treated by", "head": 2, "tail": 0}]


def build_gold(leading, *records):
    leading.upload(file(*records) | file(*records, name="luis.jsonl"))
    assert leading.client.post(f"{API}/gold/builds/", {"preview": False}).status_code == 202
    run_jobs()
    assert Gold.objects.settled().count() == len(records)


@pytest.mark.parametrize("split", ["", "sentences"])
@pytest.mark.parametrize(("between", "link"), list(zip(("concepts", "spans"), BACKWARDS, strict=True)))
def test_a_relation_without_a_direction_reads_from_its_from_to_its_to(leading, project, between, link, split):
    ends = {"heads": ("Disease",), "tails": ("Drug",)}
    [added] = add_labels(project, [Label("Treated by", kind="relation", directed=False, between=between, **ends)])
    record = {"spans": SPANS, "relations": [link]}
    leading.upload(file(record), split=split)
    assert "kept apart" not in told(leading.upload(file(record), split=split, preview=True))
    for directed in (False, True):
        change_label(project, added.id, directed=directed)
        assert said(leading.exported(whole_texts=True)[0])["relations"] == [link]


def test_a_page_shows_it_in_that_order_too(leading, project, lead, pages_as):
    add_labels(project, [Label("Treated by", kind="relation", directed=False, heads=("Disease",))])
    leading.upload(file({"spans": SPANS, "relations": [BACKWARDS[1] | {"head": 0, "tail": 2}]}), "suggestions")
    page = pages_as(lead).get(f"/p/trial/documents/{StoredDocument.objects.get().id}/").text
    assert page.index("Treated by") < page.rindex("Aspirin")


def test_undoing_a_merge_narrows_a_relation_again_although_gold_was_made_meanwhile(leading, project):
    add_labels(project, [Label("Brand"), Label("Dose"), Label("Dose", kind="relation", heads=("Brand",))])
    build_gold(leading, {"spans": [SPANS[0] | {"label": "Brand"}, SPANS[1]], "relations": [DOSE]})
    brand = label(project, "Brand", "span")
    merge_label(project, brand.id, into=label(project, "Drug", "span").id)
    run_jobs()
    undo_merge(project, brand.id)
    run_jobs()
    assert label(project, "Dose", "relation").heads == ("Brand",)
    assert said(leading.exported("gold")[0])["relations"] == [DOSE]


def test_requiring_a_group_says_how_much_gold_that_unsettles(leading, project, lead, pages_as):
    add_group(project, name="Verdict", one_of=True, categories=["Relevant"])
    build_gold(leading, {"categories": ["Relevant"]}, {}, {})
    pages, path = pages_as(lead), f"/p/trial/settings/labels/{label(project, 'Relevant', 'category').id}/group/"
    version = pages.get(path).context["form"].based_on
    sent = {"name": "Verdict", "one_of": "true", "required": "true", "based_on": version}
    assert "The gold of 2 documents lacks what is now required" in pages.post(path, sent, follow=True).text
    run_jobs()
    assert Gold.objects.settled().count() == 1
