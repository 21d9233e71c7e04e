"""Deleted batches beside later uploads, and the whole texts that they are part of."""

from datetime import timedelta

from django.utils import timezone

from annotator import jobs
from annotator.models import Batch
from annotator.queries.exports import Export, ExportOptions
from tests.annotator.actions.importing.cast import API
from tests.support import finish, give, opened, run_jobs

TEXT = {"note.txt": "spc|He has gout. She has flu."}


def whole_texts(project):
    export = Export(project, ExportOptions(whole_texts=True))
    return [document.text for document in export.documents()], " ".join(export.notices.lines())


def test_a_batch_comes_back_beside_another_file_with_the_same_numbers_for_ids(leading):
    leading.upload({"one.txt": "gout\nflu"}, "")
    leading.client.post(f"{API}/batches/1/delete/")
    leading.upload({"other.txt": "acne\ncough"}, "")
    restored = leading.client.post(f"{API}/deleted-batches/1/restore/")
    assert restored.status_code == 200, restored.data
    assert "longer id" in restored.data["notices"][0]
    found = leading.exported("suggestions")
    assert ([one["text"] for one in found], len({one["id"] for one in found})) == (["gout", "flu", "acne", "cough"], 4)
    assert leading.upload({"one.txt": "gout\nflu"}, "")["outcome"]["documents"] == 0


def test_a_restored_batch_has_today_s_suggestions(leading):
    leading.upload({"one.txt": "gout"}, "")
    leading.client.post(f"{API}/batches/1/delete/")
    assert leading.client.post(f"{API}/added-terms/", {"term": "gout", "label": "1"}).status_code == 201
    assert run_jobs() == []
    leading.client.post(f"{API}/deleted-batches/1/restore/")
    assert run_jobs() == []
    assert len(leading.exported("suggestions")[0].get("spans", [])) == 1


def test_a_text_that_is_partly_in_a_deleted_batch_names_it_and_never_goes_out_in_part(leading, project, first):
    leading.upload(TEXT, "", split="sentences", batch_size=1)
    finish(*opened(*give([Batch.objects.get(number=1)], first)))
    leading.client.post(f"{API}/batches/2/delete/")
    texts, said = whole_texts(project)
    assert texts == []
    assert "deleted batch 2 (restore that under Settings › Delete and restore" in said

    Batch.objects.filter(number=2).update(deleted_at=timezone.now() - timedelta(days=31))
    jobs.enqueue("housekeeping", None)
    assert run_jobs() == []
    texts, said = whole_texts(project)
    assert (texts, "upload the text again" in said) == ([], True)

    leading.upload(TEXT, "", split="sentences")
    finish(*opened(*give([Batch.objects.get(number=3)], first)))
    assert whole_texts(project) == (["He has gout. She has flu."], "")


def test_a_text_of_which_only_a_sample_was_labelled_does_not_go_out_as_whole(leading, project, first):
    leading.upload(TEXT, "", split="sentences", sample=1)
    finish(*opened(*give(list(Batch.objects.all()), first)))
    texts, said = whole_texts(project)
    assert (texts, "not in the sample" in said) == ([], True)
