"""Named, frozen copies of the gold, and their files."""

import gzip
import hashlib
from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile
from typing import IO

import msgspec
from django.db import transaction
from django.utils.text import slugify

from annotator import formats, jobs
from annotator.actions.finding import numbered_batches
from annotator.errors import InputError
from annotator.models import Batch, Gold, Job, Priority, Project, StoredFile, User
from annotator.models.files import CHUNK_BYTES
from annotator.text import Document
from annotator.text.gold_marks import marked
from metrics.gold.work import DocumentWork, pages_of_work
from metrics.models import Release, ReleaseFile

FREEZE, WRITE = "freeze-release", "write-release"


@transaction.atomic
def create_release(
    project: Project, author: User | None, *, name: str, description: str = "", batches: Sequence[int] = ()
) -> Release:
    project.lock()
    if project.releases.filter(name=name).exists():
        raise InputError(f"There is already a release called “{name}”, and a release never changes.", field="name")
    if not Gold.objects.settled().filter(document__batch__in=numbered_batches(project, batches)).exists():
        raise InputError("There is no settled gold to release yet. Build it by rule, or adjudicate.")
    release = project.releases.create(name=name, description=description, author=author)
    payload = {"release": release.id, "batches": list(batches)}
    release.job = jobs.enqueue(FREEZE, project, payload, priority=Priority.WAITED_FOR)
    release.save(update_fields=["job"])
    return release


@transaction.atomic
def delete_release(release: Release) -> None:
    files = [release.snapshot_id, *release.files.values_list("file", flat=True)]
    jobs.cancel(Job.objects.filter(id__in=[release.job_id, *release.files.values_list("job", flat=True)]))
    release.delete()
    StoredFile.objects.filter(id__in=files).delete()


@transaction.atomic
def request_file(release: Release, *, to: str = "jsonl", splits: str = "", seed: int = 1) -> ReleaseFile:
    """The release in that format: the file that was written the first time that it was asked for."""
    if release.snapshot_id is None:
        raise InputError("This release is still being frozen. Try again in a moment.")
    formats.extension_of(to, formats.Splits.parse(splits, seed) if splits else None)
    wanted, _ = release.files.get_or_create(format=to, splits=splits, seed=seed if splits else 1)
    if wanted.file_id is None and not (wanted.job and wanted.job.is_active):
        wanted.job = jobs.enqueue(WRITE, release.project, {"file": wanted.id}, priority=Priority.WAITED_FOR)
        wanted.save(update_fields=["job"])
    return wanted


def file_stem(release: Release) -> str:
    return f"{release.project.slug}-gold-{slugify(release.name.replace('.', '-')) or release.id}"


def run_freeze(job: Job, progress: jobs.Progress) -> None:
    from metrics.gold.data_sheet import Survey  # it loads numpy

    project, unfrozen = job.project, Release.objects.filter(id=job.payload["release"], snapshot=None)
    assert project is not None
    if not unfrozen.exists():
        return
    batches, survey, done = numbered_batches(project, job.payload["batches"]), Survey(project), 0
    released: list[Batch] = []
    with TemporaryFile() as draft:
        with gzip.open(draft, "wb", compresslevel=3) as packed:
            for batch in batches:
                for page in pages_of_work(project, [batch]):
                    settled, left_out = _gold_of(project, page)
                    packed.write(msgspec.json.Encoder().encode_lines([document for document, _, _ in settled]))
                    survey.add(settled)
                    survey.left_out += left_out
                    released += [batch] * bool(settled)
                    done += len(page)
                    progress(done, sum(batch.size for batch in batches))
        snapshot = _stored(project, "release.jsonl.gz", draft)
    sheet = survey.sheet(sorted({batch.number for batch in released}))
    with transaction.atomic():
        if unfrozen.update(snapshot=snapshot, scheme=project.scheme, sheet=sheet):
            request_file(Release.objects.get(id=job.payload["release"]))
        else:
            snapshot.delete()


def _gold_of(project: Project, page: list[DocumentWork]) -> tuple[list[tuple[Document, Gold, DocumentWork]], int]:
    """The settled documents, with today's label names, and how many others await adjudication."""
    by_document = Gold.objects.select_related("document").in_bulk([work.id for work in page])
    settled = []
    for work in sorted(page, key=lambda work: work.position):
        if (gold := by_document.get(work.id)) and gold.origin != Gold.Origin.UNDECIDED:
            document = gold.document.as_document(project.scheme.named(gold.spans))
            settled.append((document.replace(meta=marked(document.meta, gold.origin)), gold, work))
    return settled, len(by_document) - len(settled)


def run_write(job: Job, progress: jobs.Progress) -> None:
    unwritten = ReleaseFile.objects.filter(id=job.payload["file"], file=None)
    if (wanted := unwritten.first()) is None:
        return
    release, notices = wanted.release, formats.Notices()
    splits = formats.Splits.parse(wanted.splits, wanted.seed) if wanted.splits else None
    with TemporaryFile() as draft:
        formats.write(_documents(release, progress), wanted.format, draft, notices, release.scheme, splits)
        draft.seek(0)
        sha256 = hashlib.file_digest(draft, "sha256").hexdigest()
        file = _stored(release.project, file_stem(release) + formats.extension_of(wanted.format, splits), draft)
    if not unwritten.update(file=file, sha256=sha256, notices=notices.lines()):
        file.delete()


def _documents(release: Release, progress: jobs.Progress) -> Iterator[Document]:
    assert release.snapshot is not None
    with TemporaryFile() as copy:
        copy.writelines(release.snapshot.read())
        copy.seek(0)
        decode = msgspec.json.Decoder(Document).decode
        for done, line in enumerate(gzip.GzipFile(fileobj=copy, mode="rb")):
            progress(done, release.sheet["documents"])
            yield decode(line)


def _stored(project: Project, name: str, draft: IO[bytes]) -> StoredFile:
    draft.seek(0)
    return project.files.create(name=name).fill(iter(lambda: draft.read(CHUNK_BYTES), b""))
