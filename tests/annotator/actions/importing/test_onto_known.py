"""Imports onto documents that the project has: what gives way, and what the lead is told."""

import pytest

from annotator.models import Batch, StoredDocument
from annotator.text import Span
from annotator.text.edits import Edit
from metrics.log import differences
from tests.annotator.actions.importing.cast import all_at, jsonl
from tests.support import finish, give, opened, save


@pytest.fixture
def sheets(leading, first):
    """Twelve documents with flu suggested, all sent to a browser of `first`."""
    leading.upload({"texts.jsonl": jsonl(all_at(9, 12))}, "suggestions")
    return opened(*give(list(Batch.objects.all()), first))


def test_work_that_was_only_looked_at_gives_way_and_work_that_was_begun_does_not(leading, sheets):
    save(sheets[0], "time", active_ms=900)
    save(sheets[10], "edit", Edit(None, Span(14, 18, "2")))
    finish(sheets[11])
    done = leading.upload({"first.jsonl": jsonl(all_at(0, 12))})
    assert leading.marks() == {"first": all_at(0, 10) | {12: 9}}
    assert done["outcome"]["notices"][-1].endswith("has worked on them here: 2")


def test_an_old_tab_overwrites_no_imported_work_and_its_edit_can_go_on_top(leading, sheets):
    leading.upload({"first.jsonl": jsonl(all_at(0, 12))})
    edit = Edit(None, Span(14, 18, "2"))
    assert save(sheets[0], "edit", edit, revision=0).status == "stale"
    assert save(sheets[1], "submit", revision=0).status == "stale"
    assert save(sheets[2], "skip").status == "refused"
    assert save(sheets[0], "edit", edit).status == "applied"
    assert leading.marks() == {"first": all_at(0, 12) | {1: [0, 14]}}
    assert list(differences(Batch.objects.get())) == []


def test_preview_and_result_say_alike_what_is_new_what_is_replaced_and_what_stays(leading, lead, pages_as):
    leading.upload({"old.jsonl": jsonl(all_at(9, 3))}, "gold")
    previewed = leading.upload({"new.jsonl": jsonl(all_at(0, 4) | {3: 9})}, "gold", preview=True)
    said = "1 document in 1 batch, and gold for 2 documents that the project already had"
    page = pages_as(lead).get(f"/p/trial/upload/{previewed['id']}/").text
    assert said in page
    assert "Documents whose gold this replaces: 2" in page
    assert leading.marks("gold") == {"": all_at(9, 3)}
    done = leading.go_on(previewed)
    assert sorted(done["outcome"]["notices"]) == sorted(previewed["preview"]["notices"])
    assert f"Imported {said}." in pages_as(lead).get(f"/p/trial/upload/{done['id']}/", follow=True).text


def test_a_preview_of_known_documents_promises_no_batch(leading):
    leading.upload({"texts.jsonl": jsonl(all_at(None, 3))}, "")
    preview = leading.upload({"texts.jsonl": jsonl(all_at(None, 3))}, "", preview=True)["preview"]
    assert preview["batches"] == 0
    assert preview["summary"] == "nothing new"


@pytest.mark.parametrize("split", ["", "sentences"])
def test_a_file_without_ids_that_has_a_new_first_line_adds_one_document(leading, split):
    leading.upload({"queries.txt": "gout\nflu\ngout\nacne"}, "", split=split)
    again = {"queries.txt": "cough\ngout\nflu\ngout\nacne"}
    assert leading.upload(again, "", split=split)["outcome"]["documents"] == 1
    assert leading.upload(again, "", split=split)["outcome"]["documents"] == 0
    assert [one["text"] for one in leading.exported("suggestions")] == ["gout", "flu", "gout", "acne", "cough"]


def test_one_more_repeat_of_a_text_without_an_id_is_one_more_document(leading):
    leading.upload({"queries.txt": "flu\ngout"}, "")
    leading.upload({"queries.txt": "gout\ngout\nflu"}, "")
    assert [one["text"] for one in leading.exported("suggestions")] == ["flu", "gout", "gout"]


def test_work_without_ids_meets_on_the_same_texts_in_any_order(leading):
    ana, luis = ("\n".join(jsonl({n: at}, id=None) for n in order) for at, order in ((0, (1, 2)), (9, (2, 1))))
    leading.upload({"ana.jsonl": ana, "luis.jsonl": luis})
    assert StoredDocument.objects.count() == 2
    assert leading.marks() == {"ana": all_at(0, 2), "luis": all_at(9, 2)}
