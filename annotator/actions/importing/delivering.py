"""Writes an import's spans to their documents.

Documents that the project already had are in view, so their spans cannot be stored hidden. They wait in parcels, which
are delivered once the import is published, each in a short transaction. From then on nothing undoes the import: if
its process dies, a job delivers the rest.
"""

from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.utils import timezone
from msgspec import Raw, Struct

from annotator import jobs, signals
from annotator.actions.assigning import stored_assignments
from annotator.formats import Notices
from annotator.models import (
    Assignment,
    Batch,
    Condition,
    Gold,
    Job,
    Project,
    Purpose,
    State,
    StoredDocument,
    Upload,
    Worksheet,
)
from annotator.models.bulk import insert_rows, update_rows
from annotator.models.documents import Parcel

JOB = "deliver"
JOB_AFTER_SECONDS = 30


class Entry(Struct, array_like=True, gc=False):
    """One set of spans for one document."""

    document: int
    batch: int
    position: int
    spans: Raw  # as they will be stored
    user: int = 0  # whose work it is
    origin: str = ""  # of gold


class Arriving(Struct):
    role: str  # what the spans become
    batches: list[int]
    counts: dict[str, int] = {}  # of the notices so far


def pack(upload: Upload, entries: Sequence[Entry]) -> Parcel:
    return upload.parcels.create(content=msgspec.json.encode(entries))


def begin(upload: Upload, role: str, batches: Sequence[int]) -> None:
    """In the transaction that publishes the upload, which for a small one is thus the only one."""
    Upload.objects.filter(id=upload.id).update(arriving=Arriving(role, list(batches)))
    _deliver_next(upload)
    if upload.arriving:
        jobs.enqueue(JOB, upload.project, {"upload": upload.id}, key=str(upload.id), delay=JOB_AFTER_SECONDS)


def finish(upload: Upload) -> None:
    while upload.arriving:
        _deliver_next(upload)


def run_job(job: Job, progress: jobs.Progress) -> None:
    """It reports no progress, since that is where a job can be stopped."""
    finish(Upload.objects.get(id=job.payload["upload"]))


@transaction.atomic
def _deliver_next(upload: Upload) -> None:
    upload.project.lock()
    upload.refresh_from_db(fields=["arriving", "outcome"])
    if not upload.arriving:
        return
    arriving, notices = msgspec.convert(upload.arriving, Arriving), Notices()
    for message, count in arriving.counts.items():
        notices.add(message, count=count)
    first, *others = upload.parcels.order_by("id").values_list("id", flat=True)[:2]
    entries = msgspec.json.decode(bytes(Parcel.objects.get(id=first).content), type=list[Entry])
    _ONTO_KNOWN[arriving.role](entries, notices)
    Parcel.objects.filter(id=first).delete()
    if others:
        upload.arriving = msgspec.structs.replace(arriving, counts=notices.counts)
    else:
        upload.arriving = None
        upload.outcome["notices"] += notices.lines()
        touched = set(arriving.batches)
        announce(upload.project, arriving.role, [one for one in Batch.objects.of(upload.project) if one.id in touched])
        Job.objects.filter(kind=JOB, key=str(upload.id)).delete()
    upload.save(update_fields=["arriving", "outcome"])


def announce(project: Project, role: str, batches: list[Batch]) -> None:
    told = {"annotations": signals.worksheets_imported, "gold": signals.gold_changed}
    if batches:
        told.get(role, signals.documents_added).send(Batch, project=project, batches=batches)


def store_work(entries: Sequence[Entry]) -> None:
    """It freezes nothing, since these people were shown no suggestions."""
    shares = dict.fromkeys((entry.batch, entry.user) for entry in entries)
    wanted = [Assignment(batch_id=batch, user_id=user, condition=Condition.SCRATCH) for batch, user in shares]
    ids = {(one.batch_id, one.user_id): one.id for one in stored_assignments(wanted)}
    rows = [(ids[e.batch, e.user], e.batch, e.user, e.document, e.position, e.spans, e.spans) for e in entries]
    now = timezone.now()
    done = {"state": State.FINISHED, "finished_at": now, "updated_at": now, "imported": True}
    fields = ["assignment", "batch", "user", "document", "position", "shown", "spans"]
    insert_rows(Worksheet, fields, rows, condition=Condition.SCRATCH, **done)


def store_gold(entries: Sequence[Entry]) -> None:
    insert_rows(Gold, ["document", "spans", "origin"], [(e.document, e.spans, e.origin) for e in entries])


def _work_onto_known(entries: list[Entry], notices: Notices) -> None:
    incoming = {(entry.document, entry.user) for entry in entries}
    sheets = Worksheet.objects.filter(document__in={entry.document for entry in entries}, purpose=Purpose.LABEL)
    rows = sheets.filter(user__in={entry.user for entry in entries}).select_for_update()
    held = [row for row in rows.values_list("document", "user", "state", "id") if row[:2] in incoming]
    started = {row[:2] for row in held if row[2] != State.WAITING}
    Worksheet.objects.filter(id__in=[row[3] for row in held if row[:2] not in started]).only("id").delete()
    notices.add("Documents left as they are, since that annotator already has work on them", count=len(started))
    store_work([entry for entry in entries if (entry.document, entry.user) not in started])


def _gold_onto_known(entries: list[Entry], notices: Notices) -> None:
    gold = Gold.objects.filter(document__in=[entry.document for entry in entries])
    decided = set(gold.filter(origin=Gold.Origin.ADJUDICATED).values_list("pk", flat=True))
    notices.add("Documents that keep their adjudicated gold", count=len(decided))
    replaced, _ = gold.exclude(pk__in=decided).delete()
    notices.add("Documents whose gold was replaced", count=replaced)
    store_gold([entry for entry in entries if entry.document not in decided])


def _suggestions_onto_known(entries: list[Entry], notices: Notices) -> None:
    given = {entry.document: entry.spans for entry in entries}
    unseen = StoredDocument.objects.filter(id__in=list(given), frozen=False).values_list("id", flat=True)
    update_rows(StoredDocument, ["given"], [(given[pk], pk) for pk in unseen])
    notices.add("Documents that keep their suggestions, as someone has seen them", count=len(given) - len(unseen))


# None of them replaces what a person did.
_ONTO_KNOWN = {"annotations": _work_onto_known, "gold": _gold_onto_known, "suggestions": _suggestions_onto_known}
