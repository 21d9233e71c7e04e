"""The jobs pages, deleting with undo, and housekeeping."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from annotator import jobs
from annotator.actions import deleting, exporting, uploads
from annotator.actions.backups import own_tables
from annotator.errors import InputError
from annotator.models import Batch, Job, JobState, Project, StoredDocument, StoredFile, Upload, Worksheet
from annotator.queries.deleted import deleted_batches
from annotator.queries.exports import Export, ExportOptions
from annotator.text import Document, Span
from tests.demo import add_demo
from tests.support import add_batches, finish, give, opened, run_jobs

API = "/api/v1/projects/trial"


def keep_house():
    jobs.enqueue("housekeeping", None)
    assert run_jobs() == []


def ago(days):
    return timezone.now() - timedelta(days=days)


def test_a_lead_sees_why_their_own_jobs_failed_and_tries_them_again(project, lead, admin, outsider, pages_as, api_as):
    failed = {"kind": "export", "state": JobState.FAILED}
    own = Job.objects.create(project=project, error="line 3: no text", **failed)
    other = Job.objects.create(project=outsider.memberships.get().project, error="their trouble", **failed)
    page = pages_as(lead).get("/p/trial/settings/jobs/?state=failed").text
    assert "line 3: no text" in page
    assert "their trouble" not in page
    assert api_as(lead).post(f"{API}/jobs/{other.id}/retry/").status_code == 404
    pages_as(lead).post("/p/trial/settings/jobs/retry/")
    assert [job["id"] for job in api_as(admin).get("/api/v1/jobs/?state=queued").data["results"]] == [own.id]
    pages_as(admin).post(f"/admin/jobs/{other.id}/retry/")
    assert Job.objects.active().count() == 2


def test_readiness_and_the_jobs_page_tell_when_no_worker_takes_jobs(admin, pages_as):
    jobs.enqueue("housekeeping", None)
    assert Client().get("/ready/").json() == {"status": "ok", "jobs": "ok"}
    Job.objects.update(due_at=ago(1))
    assert Client().get("/ready/").json() == {"status": "ok", "jobs": "stalled"}
    assert "no worker is taking them" in pages_as(admin).get("/admin/jobs/").text


def test_deleting_batches_asks_first_and_undoing_brings_back_the_work(project, lead, first, pages_as, api_as):
    batches = add_batches(project, ["gout", "flu", "acne"], batch_size=1)
    finish(*opened(*give(batches[:1], first)), [Span(0, 4, "1")])
    client, address = pages_as(lead), "/p/trial/settings/delete/batches/"
    assert "Delete 2 batches?" in client.get(address, {"batches": "1-2"}).text
    assert "no batch 9" in client.post(address, {"batches": "1, 9"}, follow=True).text
    assert Batch.objects.of(project).count() == 3
    assert "30 days" in client.post(address, {"batches": "1-2"}, follow=True).text
    assert [document.text for document in StoredDocument.objects.of(project)] == ["acne"]
    assert list(Export(project, ExportOptions()).documents()) == []
    assert api_as(lead).post(f"{API}/deleted-batches/1/restore/").status_code == 204
    assert run_jobs() == []
    assert Worksheet.objects.of(project).final().get().annotations.spans == (Span(0, 4, "1"),)


def test_a_batch_does_not_come_back_beside_a_later_copy_of_its_documents(project):
    [batch] = add_batches(project, [Document("q1", "gout")])
    deleting.delete_batches(project, batches=[batch])
    add_batches(project, [Document("q1", "gout")])
    with pytest.raises(InputError, match="batch 2 is there"):
        deleting.restore_batch(deleted_batches(project).get())


def test_only_its_leads_restore_a_project_and_its_jobs_then_go_on(project, lead, first, outsider, pages_as, api_as):
    job = exporting.start_export(project)
    assert "Delete the project “Trial”?" in pages_as(lead).get("/p/trial/settings/delete/project/").text
    assert api_as(lead).post(f"{API}/delete/").data["restorable_until"] > ago(-29)
    assert pages_as(lead).get("/p/trial/team/").status_code == 404
    assert not Job.objects.active().exists()
    for other in (first, outsider):
        assert api_as(other).get("/api/v1/deleted-projects/").data["count"] == 0
        assert pages_as(other).post("/deleted/trial/restore/").status_code == 404
    pages_as(lead).post("/deleted/trial/restore/")
    assert pages_as(lead).get("/p/trial/team/").status_code == 200
    assert Job.objects.active().get() == job


def test_a_deleted_batch_is_removed_only_after_its_time_and_its_number_is_not_used_again(project, first):
    kept, recent, old = add_batches(project, ["gout", "flu", "acne"], batch_size=1)
    finish(*opened(*give([old], first)), [Span(0, 4, "1")])
    deleting.delete_batches(project, batches=[recent, old])
    Batch.objects.filter(id=old.id).update(deleted_at=ago(31))
    Batch.objects.filter(id=recent.id).update(deleted_at=ago(29))
    keep_house()
    assert sorted(StoredDocument.objects.values_list("text", flat=True)) == ["flu", "gout"]
    assert not Worksheet.objects.exists()
    assert list(deleted_batches(project)) == [recent]
    assert add_batches(project, ["cough"])[0].number == kept.number + 3


def test_nothing_but_people_and_the_history_outlasts_a_project(db):
    add_demo()
    Job.objects.all().delete()
    Project.objects.update(deleted_at=ago(31))
    keep_house()
    assert {model.__name__ for model in own_tables() if model._base_manager.exists()} == {"User", "HistoryEntry"}


def test_housekeeping_removes_old_exports_and_abandoned_uploads_and_keeps_recent_ones(project, lead):
    def export_and_upload():
        file = SimpleUploadedFile("queries.txt", b"gout")
        made = exporting.start_export(project), uploads.receive(project, lead, files=[file], preview=True)
        assert run_jobs() == []
        return made

    add_batches(project, ["flu"])
    export_and_upload()
    Job.objects.update(finished_at=ago(8))
    export, upload = export_and_upload()
    keep_house()
    assert list(project.jobs.filter(kind="export")) == [export]
    assert list(Upload.objects.filter(outcome=None)) == [upload]
    assert StoredFile.objects.count() == 2
    assert StoredDocument.objects.of(project).count() == 1


def test_housekeeping_keeps_the_jobs_that_explain_a_batch_and_removes_half_written_files(project):
    [batch] = add_batches(project, ["gout"])
    Job.objects.all().delete()
    old = {"kind": "suggest", "project": project, "finished_at": ago(31)}
    kept = [Job.objects.create(batch=batch, state=state, **old) for state in (JobState.FAILED, JobState.DONE)]
    Job.objects.create(state=JobState.DONE, **old)
    whole = project.files.create(name="whole", created_at=ago(8)).fill(BytesIO(b"gout"))
    project.files.create(name="cut off", created_at=ago(8)).chunks.create(data=b"go")
    keep_house()
    assert (list(Job.objects.order_by("id")), list(project.files.all())) == (kept, [whole])
