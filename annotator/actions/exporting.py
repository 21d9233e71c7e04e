"""Has an export written and keeps its file: at once if it is small, and else by a job. `queries.exports` writes it."""

import time
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import msgspec
from django.db import transaction
from django.utils import timezone

from annotator import history, jobs
from annotator.formats import FORMATS
from annotator.history.entries.documents import ExportStarted, ExportWritten
from annotator.models import (
    Job,
    JobState,
    Priority,
    Project,
)
from annotator.queries.exports import Export, ExportOptions

QUICK_DOCUMENTS = 50_000
AT_ONCE_SECONDS, AT_ONCE_BYTES = 1, 16 << 20


def start_export(project: Project, **options: Any) -> Job:
    """Queues an export, once its options are known to be good."""
    export = Export(project, ExportOptions(**options))
    priority = Priority.WAITED_FOR if export.size < QUICK_DOCUMENTS else Priority.NORMAL
    with transaction.atomic():
        history.record(project, history_entry(export, ExportStarted))
        return jobs.enqueue("export", project, msgspec.to_builtins(export.options), priority=priority)


def export_soon(project: Project, **options: Any) -> Job:
    """Writes a small file here and now, since the workers may be busy. Any other is left to them."""
    export = Export(project, ExportOptions(**options))
    if export.size < QUICK_DOCUMENTS and not export.needs_worker:
        with suppress(TimeoutError), TemporaryFile() as draft:
            export.progress = partial(_keep_small, draft, time.monotonic() + AT_ONCE_SECONDS)
            export.write(draft)
            with transaction.atomic():
                done = {"state": JobState.DONE, "finished_at": timezone.now()}
                job = project.jobs.create(kind="export", payload=msgspec.to_builtins(export.options), **done)
                job.result = _stored(job, export, draft)
                job.save(update_fields=["result"])
                history.record(project, history_entry(export))
            return job
    return start_export(project, **options)


def history_entry(export: Export, kind: type[ExportWritten] = ExportWritten) -> ExportWritten:
    """What History keeps of an export: the choices that tell what has left the project."""
    options = export.options
    includes, title = options.yet_to_label == "include", FORMATS[options.to].title
    return kind(options.layer, title, options.batches, options.pseudonyms, includes)


def _keep_small(draft: BinaryIO, deadline: float, done: int, total: int) -> None:
    if time.monotonic() > deadline or draft.tell() > AT_ONCE_BYTES:
        raise TimeoutError


def run_export(job: Job, progress: jobs.Progress) -> dict[str, Any]:
    assert job.project is not None
    export = Export(job.project, msgspec.convert(job.payload, ExportOptions))
    export.progress = progress
    with TemporaryFile() as draft:
        export.write(draft)
        return _stored(job, export, draft)


def _stored(job: Job, export: Export, draft: BinaryIO) -> dict[str, Any]:
    """The file goes when its job does, and so does any that a run which died has left."""
    draft.seek(0)
    file = job.files.create(project=export.project, name=export.file_name).fill(draft)
    return {
        "file": file.id,
        "name": file.name,
        "size": file.size,
        "written": export.written,
        "notices": export.notices.lines(),
    }
