"""Tagging posted texts. A worker does it, since the web server holds no model."""

import time
from collections.abc import Sequence

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from annotator import jobs
from annotator.chunks import chunked
from annotator.errors import InputError
from annotator.models import Job, JobState, Priority, Project, StoredDocument, User
from annotator.queries.finding import yet_to_label
from annotator.text import Document
from preannotate.models import SavedModel
from preannotate.saved_models import KEEP_TAGGINGS, TAG, both_kinds, kind_for

MOST_TEXTS, MOST_CHARACTERS = 1_000, 1_000_000  # in one request
MOST_WAITING = 20  # requests in a project
MOST_AWAITED = 2  # in the installation, since each holds one of the web server's threads
LOOK_EVERY_SECONDS = 0.05


def start_tagging(model: SavedModel, user: User, *, texts: Sequence[str]) -> Job:
    project = model.project
    if not model.is_ready:
        raise InputError("This model is not ready.")
    if _is_own_work(project, user, texts):
        raise InputError("You have yet to label this text yourself, so the model does not tag it for you.")
    taggings = project.jobs.filter(kind__in=both_kinds(TAG))
    if taggings.active().count() >= MOST_WAITING:
        raise InputError(f"{MOST_WAITING} requests are waiting to be tagged. Send more once they are done.")
    taggings.filter(finished_at__lt=timezone.now() - KEEP_TAGGINGS).only("id").delete()
    payload = {"model": model.id, "user": user.id, "texts": list(texts)}
    return jobs.enqueue(kind_for(TAG, model.encoder), project, payload, priority=Priority.WAITED_FOR)


def _is_own_work(project: Project, user: User, texts: Sequence[str]) -> bool:
    """Promise 5: the model may have learned the text from others."""
    own = StoredDocument.objects.filter(id__in=yet_to_label(project, user))
    spellings = sorted({one for text in texts for one in (text, text.strip(), text.strip() + "\n")})
    return any(own.filter(text__in=some).exists() for some in chunked(spellings, 500))


def awaited(job: Job, seconds: float) -> Job:
    """The job once it has ended, or as it is after so long. On a busy server nobody waits."""
    until, unfinished = time.monotonic() + seconds, _active().filter(id=job.id)
    if _active().count() <= MOST_AWAITED:
        while time.monotonic() < until and unfinished.exists():
            time.sleep(LOOK_EVERY_SECONDS)
    return Job.objects.filter(id=job.id).first() or job


def _active() -> QuerySet[Job]:
    return Job.objects.active().filter(kind__in=both_kinds(TAG))


def tagging_of(model: SavedModel, user: User, job_id: int) -> Job | None:
    """One of this person's requests to this model."""
    job = model.project.jobs.filter(id=job_id, kind__in=both_kinds(TAG)).first()
    return job if job and (job.payload["model"], job.payload["user"]) == (model.id, user.id) else None


def tagged(job: Job) -> list[Document] | None:
    return msgspec.convert(job.result, list[Document]) if job.state == JobState.DONE else None


def run(job: Job, progress: jobs.Progress) -> list[Document]:
    from preannotate.saved_models.loading import loaded

    if not (saved := SavedModel.objects.filter(id=job.payload["model"]).first()):
        raise InputError("The model has been deleted.")
    documents, texts = [], job.payload["texts"]
    for done, document in enumerate(loaded(saved).pipe(texts)):
        progress(done, len(texts))
        documents.append(document)
    return documents
