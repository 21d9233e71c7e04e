"""Short ways through the real actions."""

import json
import os
import uuid

import pytest
from django.utils import timezone

from annotator.actions import assigning, saving
from annotator.actions.importing import ImportOptions, import_documents
from annotator.actions.opening import open_worksheets
from annotator.jobs import run_job
from annotator.models import Batch, Job, JobState, Worksheet
from annotator.queries.exports import Export, ExportOptions
from annotator.text import Document
from annotator.text.edits import Edit

PASSWORD = "a-long-test-phrase"


def need(condition, reason):
    """Skips without something that the machine may lack. In CI that is a failure."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def run_jobs():
    """Runs every waiting job now, and those that they queue. Returns those that failed."""
    for _ in range(100):
        waiting = Job.objects.filter(state=JobState.QUEUED, error="")
        waiting.update(due_at=timezone.now())
        if not [
            job_id for job_id in waiting.order_by("priority", "id").values_list("id", flat=True) if run_job(job_id)
        ]:
            return list(Job.objects.exclude(error=""))
    raise AssertionError("jobs keep queueing more jobs")


def add_batches(project, documents, **options):
    """Imports texts or Documents (labels by name, spans as suggestions by default) and pre-annotates them."""
    known = Batch.objects.filter(project=project).count()
    documents = [Document(f"d{known}-{n}", d) if isinstance(d, str) else d for n, d in enumerate(documents, 1)]
    outcome = import_documents(project, documents, ImportOptions(**options), "test")
    assert run_jobs() == []
    return list(Batch.objects.of(project).filter(number__in=outcome.batches).order_by("number"))


def give(batches, *people, **plan):
    """Assigns to all of the people with no control share, unless the plan says otherwise."""
    plan = assigning.Plan(**{"per_document": None, "control_share": 0, **plan})
    return assigning.assign(batches[0].project, batches, people, plan)


def opened(assignment):
    return open_worksheets(assignment, assignment.worksheets.order_by("position"), 100_000)


def take(assignment, position):
    """Opens only this worksheet, so that the later ones can still get other suggestions."""
    [sheet] = open_worksheets(assignment, assignment.worksheets.filter(position=position), 1)
    return sheet


def save(sheet, kind="edit", *edits, **details):
    """Saves one change on the worksheet's current revision, and returns its outcome."""
    revision = Worksheet.objects.get(id=sheet.id).revision
    details = {"id": uuid.uuid4().hex, "revision": revision, **details}
    change = saving.Change(worksheet=sheet.id, kind=kind, edits=edits, **details)
    [outcome] = saving.save_changes(sheet.batch.project, sheet.user, [change])
    sheet.refresh_from_db()
    return outcome


def finish(sheet, spans=None, active_ms=1000):
    """Edits an opened worksheet into these spans (labels by id), or keeps what it has, and submits it."""
    if spans is not None:
        edits = [Edit(span, None) for span in sheet.annotations.spans if span not in spans]
        edits += [Edit(None, span) for span in spans if span not in sheet.annotations.spans]
        for edit in edits:
            assert save(sheet, "edit", edit).status == "applied"
    assert save(sheet, "submit", active_ms=active_ms).status == "applied"


def exported(project, **options):
    return list(Export(project, ExportOptions(**options)).documents())


def lines(response):
    return [json.loads(line) for line in b"".join(response.streaming_content).splitlines()]
