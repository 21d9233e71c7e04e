"""Removes what has had its time. Every step is a short transaction, so that nobody's save waits for it."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator import history, jobs
from annotator.actions import uploads
from annotator.actions.attempts import ATTEMPTS_COUNT_FOR
from annotator.actions.importing.storing import discard_hidden
from annotator.db.paging import delete_in_steps
from annotator.history.entries.documents import BatchRemoved
from annotator.history.entries.settings import ProjectRemoved
from annotator.history.entries.upkeep import VerifyingStarted
from annotator.history.recording import erase_quotes
from annotator.jobs.running import KINDS
from annotator.models import Attempt, Batch, Job, JobState, Link, Project, StoredDocument, StoredFile, Upload
from annotator.models.documents import Parcel
from annotator.models.files import FileChunk
from annotator.queries.deleted import undo_time

KEEP_ABANDONED_UPLOADS = timedelta(days=7)
KEEP_JOBS = timedelta(days=30)


def run_housekeeping(job: Job, progress: jobs.Progress) -> None:
    """The job that removes expired sessions and links, old uploads and jobs, and what was deleted long enough ago."""
    now = timezone.now()
    delete_in_steps(Session.objects.filter(expire_date__lt=now))
    delete_in_steps(Attempt.objects.filter(at__lt=now - ATTEMPTS_COUNT_FOR))
    delete_in_steps(Link.objects.filter(Q(expires_at__lt=now) | Q(uses_left=0)))
    _tidy_uploads()
    _tidy_jobs()
    for batch in Batch.objects.filter(deleted_at__lte=now - undo_time()).select_related("project"):
        _remove_batch(batch)
    for project in Project.objects.filter(deleted_at__lte=now - undo_time()):
        _remove_project(project)


def _tidy_uploads() -> None:
    """An import from the command line has no job, so nothing but its age tells that it has died."""
    long_ago = timezone.now() - KEEP_ABANDONED_UPLOADS
    unfinished = Upload.objects.filter(outcome=None, project__deleted_at=None)
    for upload in unfinished.exclude(job__in=Job.objects.active()).select_related("job"):
        if ((upload.job and upload.job.finished_at) or upload.created_at) < long_ago:
            _empty(upload.files.all())
            uploads.discard(upload)
        elif upload.job and Job.objects.filter(id=upload.job.id, finished_at__isnull=False).exists():
            discard_hidden(upload)
    _remove_files(StoredFile.objects.filter(id__in=Upload.objects.exclude(outcome=None).values("files")))
    too_late = Upload.objects.filter(undone_at__lte=timezone.now() - undo_time())
    delete_in_steps(Parcel.objects.filter(upload__in=too_late).only("id"), size=4)
    too_late.exclude(preview=None).update(preview=None)  # it quotes the first documents


def _tidy_jobs() -> None:
    now = timezone.now()
    for name, kind in KINDS.items():
        for job in Job.objects.filter(kind=name, finished_at__lt=now - kind.expires).only("id") if kind.expires else ():
            _empty(job.files.all())
            job.delete()
    # One that stopped still explains why something is missing, unless a later one of its batch shows that it is not.
    stopped = Job.objects.filter(batch=OuterRef("batch"), state__in=(JobState.FAILED, JobState.CANCELLED))
    delete_in_steps(
        Job.objects.filter(~Exists(stopped), state=JobState.DONE, result=None, finished_at__lt=now - KEEP_JOBS)
    )
    # A file gets its size last, so these were being written when their process died.
    half_written = Exists(FileChunk.objects.filter(file=OuterRef("pk")))
    cut_off = StoredFile.objects.filter(half_written, size=0, created_at__lt=now - KEEP_ABANDONED_UPLOADS)
    _remove_files(StoredFile.objects.filter(id__in=list(cut_off.values_list("id", flat=True))))


def _remove_batch(batch: Batch) -> None:
    """Its own row stays until its project goes, so that its number is never given to another."""
    delete_in_steps(batch.documents.only("id"), size=50)
    for rows in (batch.assignments.all(), batch.jobs.all()):
        delete_in_steps(rows)
    delete_in_steps(batch.upload.source_texts.filter(sentences=None).only("id"), size=50)
    with transaction.atomic():
        Upload.objects.filter(id=batch.upload_id).update(preview=None)  # it quotes the first documents
        Batch.objects.filter(id=batch.id).update(deleted_at=None, size=0)
        history.record(batch.project, BatchRemoved(batch.number))


def _remove_project(project: Project) -> None:
    delete_in_steps(StoredDocument.objects.filter(batch__project=project).only("id"), size=50)
    _empty(project.files.all())
    with transaction.atomic():
        history.record(project, ProjectRemoved())
        erase_quotes(project)
        project.delete()


def _remove_files(files: QuerySet[StoredFile]) -> None:
    _empty(files)
    delete_in_steps(files)


def _empty(files: QuerySet[StoredFile]) -> None:
    delete_in_steps(FileChunk.objects.filter(file__in=files).only("id"), size=4)


@transaction.atomic
def start_verifying() -> Job:
    """Queues the job that checks every worksheet against its log."""
    if not Job.objects.filter(kind="verify", state=JobState.QUEUED).exists():
        history.record(None, VerifyingStarted())
    return jobs.enqueue("verify", None, key="all")
