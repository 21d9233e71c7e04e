"""Any import can be undone and brought back, and neither loses what a person did."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from annotator import jobs
from annotator.models import Assignment, Batch, Gold, Question, StoredDocument, Upload, Worksheet
from annotator.models.documents import Parcel
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from metrics.log import differences
from tests.annotator.actions.importing.cast import API, all_at, jsonl
from tests.sizes import examples
from tests.support import finish, give, opened, run_jobs, save

GOUT, FLU = all_at(0, 3), all_at(9, 3)
CASE = Edit(None, Span(14, 18, "2"))


@pytest.fixture
def texts(leading):
    return leading.upload({"texts.jsonl": jsonl(all_at(None, 3))}, "")


def test_work_under_a_wrong_name_is_undone_and_brought_back_however_often(leading, texts):
    wrong = leading.upload({"wrong.jsonl": jsonl(all_at(0, 4))})
    for _ in range(2):
        for _ in range(2):
            assert leading.undo(wrong)["restorable_until"]
            assert (leading.marks(), len(leading.exported("suggestions"))) == ({}, 3)
            assert not Assignment.objects.filter(batch__visible=True).exists()
        for _ in range(2):
            assert leading.restore(wrong)["undone_at"] is None
            assert leading.marks() == {"wrong": all_at(0, 4)}


def test_the_gold_that_an_import_replaced_comes_back_as_it_was(leading, texts):
    leading.upload({"ana.jsonl": jsonl({1: 0, 2: 0}), "luis.jsonl": jsonl({1: 0, 2: 0})})
    assert leading.client.post(f"{API}/gold/builds/", {"preview": False}).status_code == 202
    assert run_jobs() == []

    def gold():
        return [row | {"updated_at": None} for row in Gold.objects.order_by("pk").values()]

    built = gold()
    assert len(built) == 2
    wrong = leading.upload({"wrong.jsonl": jsonl(FLU)}, "gold")
    assert leading.marks("gold") == {"": FLU}
    leading.undo(wrong)
    assert gold() == built


def test_suggestions_are_taken_back_but_from_documents_that_someone_has_seen(leading, texts, first):
    wrong = leading.upload({"wrong.jsonl": jsonl(FLU)}, "suggestions")
    [assignment] = give(list(Batch.objects.all()), first)
    sync = f"{API}/assignments/{assignment.id}/sync/"
    leading.client.force_authenticate(first)
    leading.client.post(sync, {"want": [assignment.worksheets.get(position=1).id]})
    leading.client.force_authenticate(Upload.objects.first().author)
    assert leading.undo(wrong)["outcome"]["since"] == [
        "Documents that keep their suggestions, as someone has seen them: 1"
    ]
    assert leading.marks("suggestions") == {"": {1: 9, 2: None, 3: None}}


def test_nobody_is_shown_undone_suggestions_while_the_new_ones_are_being_made(leading, texts, first):
    wrong = leading.upload({"wrong.jsonl": jsonl(FLU)}, "suggestions")
    [assignment] = give(list(Batch.objects.all()), first)
    assert leading.client.post(f"{API}/uploads/{wrong['id']}/undo/").status_code == 202
    assert opened(assignment) == []
    assert run_jobs() == []
    assert [sheet.shown.spans for sheet in opened(assignment)] == [()] * 3


def test_an_assignment_is_as_before_and_gives_way_again(leading, first):
    leading.upload({"texts.jsonl": jsonl(FLU)}, "suggestions")
    [assignment] = give(list(Batch.objects.all()), first)
    opened(assignment)
    assignment.worksheets.filter(position=3).update(state="waiting", shown=None, annotations=Annotations())
    sheets = Worksheet.objects.order_by("id").values_list(
        "id", "state", "condition", "shown", "annotations", "imported"
    )
    before = list(sheets.all())
    leading.undo(leading.upload({"first.jsonl": jsonl(GOUT)}))
    assert list(sheets.all()) == before
    leading.upload({"first.jsonl": jsonl(GOUT)})
    assert leading.marks() == {"first": GOUT}


def test_what_a_person_did_since_stays_with_its_batch(leading, first):
    work = leading.upload({"first.jsonl": jsonl(all_at(0, 6))}, batch_size=3)
    edited, asked_about, *_ = Worksheet.objects.order_by("id")
    save(edited, "edit", CASE)
    Question.objects.create(worksheet=asked_about, start=0, end=4, text="Is it?")
    undone = leading.undo(work)
    assert leading.marks() == {"first": {1: [0, 14]}}
    assert (len(leading.exported("suggestions")), Question.objects.count(), len(undone["outcome"]["since"])) == (
        3,
        1,
        2,
    )
    leading.restore(work)
    assert leading.marks() == {"first": all_at(0, 6) | {1: [0, 14]}}
    assert [line for batch in Batch.objects.all() for line in differences(batch)] == []


def test_work_that_was_done_while_it_was_undone_is_not_replaced_when_it_comes_back(leading, texts, first):
    work = leading.upload({"first.jsonl": jsonl(GOUT)})
    leading.undo(work)
    finish(opened(*give(list(Batch.objects.all()), first))[0], [Span(9, 12, "1")])
    leading.restore(work)
    assert leading.marks() == {"first": GOUT | {1: 9}}


def test_undoing_the_file_that_brought_the_documents_leaves_another_person_s_file(leading):
    wrong = leading.upload({"wrong.jsonl": jsonl(GOUT)})
    leading.upload({"luis.jsonl": jsonl(FLU)})
    leading.undo(wrong)
    leading.upload({"ana.jsonl": jsonl(GOUT)})
    assert leading.marks() == {"ana": GOUT, "luis": FLU}


@examples(12)
@given(
    st.sampled_from(["annotations", "gold", "suggestions"]),
    st.lists(st.dictionaries(st.integers(1, 3), st.sampled_from([0, 9, 14]), min_size=1), min_size=3, max_size=3),
    st.lists(st.integers(0, 2), min_size=3, max_size=6),
)
def test_imports_on_top_of_each_other_go_and_come_back_in_any_order(leading, texts, role, files, toggled):
    with transaction.atomic():
        uploads = [leading.upload({"a.jsonl": jsonl(marks, annotator="ana")}, role) for marks in files]
        undone = set()
        for index in toggled:
            (leading.restore if index in undone else leading.undo)(uploads[index])
            undone ^= {index}
            wanted = {n: at for i, marks in enumerate(files) if i not in undone for n, at in marks.items()}
            assert {n: at for own in leading.marks(role).values() for n, at in own.items() if at is not None} == wanted
        transaction.set_rollback(True)


def test_a_large_import_is_undone_in_steps_by_a_job(leading, texts, lead, pages_as, monkeypatch):
    monkeypatch.setattr("annotator.actions.importing.undoing.STEP_DOCUMENTS", 1)
    work = leading.upload({"ana.jsonl": jsonl(GOUT)})
    address = f"{API}/uploads/{work['id']}/"
    assert leading.client.post(f"{address}undo/").data["busy"]
    assert "Undoing the import of" in pages_as(lead).get(f"/p/trial/upload/{work['id']}/undo/").text
    assert "still being undone" in leading.client.post(f"{address}restore/").text
    assert run_jobs() == []
    assert (leading.marks(), leading.client.get(address).data["busy"]) == ({}, False)
    leading.restore(work)
    assert leading.marks() == {"ana": GOUT}


def test_the_pages_ask_first_and_offer_the_way_back_for_as_long_as_a_deletion(leading, texts, lead, pages_as):
    work = leading.upload({"ana.jsonl": jsonl(all_at(0, 4))})
    client, address = pages_as(lead), f"/p/trial/upload/{work['id']}/"
    assert f"{address}undo/" in client.get("/p/trial/upload/").text
    assert "This deletes batch 2." in client.get(f"{address}undo/").text
    assert "is undone" in client.post(f"{address}undo/", follow=True).text
    listing = client.get("/p/trial/settings/delete/").text
    assert (f"{address}restore/" in listing, "Deleted batches" in listing) == (True, False)
    assert "is back" in client.post(f"{address}restore/", follow=True).text
    assert leading.marks() == {"ana": all_at(0, 4)}

    client.post(f"{address}undo/")
    long_ago = timezone.now() - timedelta(days=31)
    Upload.objects.exclude(undone_at=None).update(undone_at=long_ago)
    Batch.objects.exclude(deleted_at=None).update(deleted_at=long_ago)
    jobs.enqueue("housekeeping", None)
    assert run_jobs() == []
    assert (Parcel.objects.count(), StoredDocument.objects.count()) == (0, 3)
    assert "too long ago" in leading.client.post(f"{API}/uploads/{work['id']}/restore/").text
