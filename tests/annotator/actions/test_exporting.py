from datetime import timedelta

import pytest
from django.utils import timezone

from annotator import jobs
from annotator.actions import exporting
from annotator.models import Gold, Job, JobState, StoredFile
from annotator.text import Span
from tests.support import add_batches, finish, give, lines, opened, run_jobs

API, PAGE = "/api/v1/projects/trial", "/p/trial/export/"


def test_a_small_file_needs_no_worker_and_a_slow_one_is_left_to_them(project, lead, pages_as, monkeypatch):
    add_batches(project, ["gout"])
    for seconds, state in ((60, JobState.DONE), (-1, JobState.QUEUED)):
        monkeypatch.setattr(exporting, "AT_ONCE_SECONDS", seconds)
        pages_as(lead).post(PAGE, {"layer": "suggestions", "to": "jsonl"})
        job = project.jobs.latest("id")
        assert (job.kind, job.state) == ("export", state)
        assert run_jobs() == []
        assert [line["text"] for line in lines(pages_as(lead).get(f"{PAGE}{job.id}/"))] == ["gout"]


def test_the_file_of_a_run_that_died_goes_with_its_job(project):
    job = exporting.start_export(project)
    exporting.run_export(job, lambda done, total: None)  # and never gets to record its result
    assert run_jobs() == []
    assert StoredFile.objects.count() == 2
    Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
    jobs.enqueue("housekeeping", None)
    assert run_jobs() == []
    assert not StoredFile.objects.exists()


@pytest.fixture
def lead_is_behind(project, lead, first):
    """A colleague has finished both documents, and the lead only the first."""
    batches = add_batches(project, ["gout", "acne"])
    for sheet in opened(*give(batches, first)):
        finish(sheet, [Span(0, 4, "1")])
        Gold.objects.create(document=sheet.document, annotations=sheet.annotations, origin="imported")
    finish(opened(*give(batches, lead, condition="scratch"))[0])


@pytest.mark.parametrize("layer", ["annotations", "suggestions", "gold", "log"])
def test_a_lead_who_also_labels_chooses_whether_to_see_what_is_still_ahead(lead_is_behind, lead, api_as, layer):
    def ask(**choice):
        return api_as(lead).get(f"{API}/export/", {"layer": layer, **choice})

    def documents(choice):
        return {line.get("id") or line["document"] for line in lines(ask(yet_to_label=choice))}

    assert "yet to label (1)" in ask().text
    assert (documents("leave-out"), documents("include")) == ({"d0-1"}, {"d0-1", "d0-2"})


def test_a_lead_who_also_labels_does_not_get_the_file_of_another(lead_is_behind, lead, admin, pages_as, api_as):
    assert "yet_to_label" not in pages_as(admin).get(PAGE).text
    assert "yet_to_label" in pages_as(lead).get(PAGE).text
    pages_as(admin).post(PAGE, {"layer": "annotations", "to": "jsonl"})
    job = Job.objects.get(kind="export")
    assert len(lines(pages_as(admin).get(f"{PAGE}{job.id}/"))) == 3
    assert "Make a file of your own" in pages_as(lead).get(f"{PAGE}{job.id}/", follow=True).text
    assert api_as(lead).get(f"{API}/exports/{job.id}/file/").status_code == 400
