"""Brings a project's index up to date: a search does so itself where that is quick, and leaves the rest to a job."""

from collections import defaultdict
from time import monotonic
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Length

from annotator import history, jobs
from annotator.db.bulk import insert_rows
from annotator.models import Batch, Job, Project, StoredDocument
from annotator.progress import ProgressCallback, no_progress
from curation.concordance.backlog import note_runs
from curation.concordance.query import LAYERS
from curation.concordance.reading import read
from curation.concordance.terms import FORMAT, Terms
from curation.concordance.text_index import TABLE
from curation.history import IndexRebuilt
from curation.models import IndexBacklog, IndexedDocument, IndexState

JOB = "index-words"
WHILE_YOU_WAIT_SECONDS = 1.0
STEP_DOCUMENTS, STEP_CHARACTERS = 1000, 150_000  # written in a moment, since saves wait meanwhile on SQLite


class Coverage(NamedTuple):
    """What a search may take from the index. For the rest it has to read every document."""

    words: bool  # and metadata
    annotations: bool
    job: Job | None = None  # that is catching up


def coverage(project: Project) -> Coverage:
    """Catches up first, as far as it can in a moment."""
    is_importing = _note_imports(project)
    backlog, job = _backlog(project).values_list("is_new", flat=True), None
    if (lacks_words := backlog.first()) is not None:
        job = project.jobs.active().filter(kind=JOB, key=str(project.id)).first()
        until = monotonic() + WHILE_YOU_WAIT_SECONDS
        while not job and _step(project):
            if monotonic() > until:
                job = _queue(project)
        lacks_words = backlog.first() if job else None
    # An import tells of the annotations that it lays on known documents only once it has laid them all.
    return Coverage(not lacks_words, lacks_words is None and not is_importing, job)


@transaction.atomic
def rebuild(project: Project) -> Job:
    """Makes the project's index again from its documents. Searches go on meanwhile."""
    IndexState.objects.filter(project=project).update(format=0, step=F("step") + 1)
    history.record(project, IndexRebuilt())
    return _queue(project)


def run_job(job: Job, progress: jobs.Progress) -> None:
    assert job.project
    catch_up(job.project, progress)


def catch_up(project: Project, progress: ProgressCallback = no_progress) -> None:
    _note_imports(project)
    total, done = _backlog(project).aggregate(all=Sum(F("last") - F("first") + 1, default=0))["all"], 0
    while count := _step(project):
        progress(min(done := done + count, total), total)
    if connection.vendor == "postgresql" and done > 10 * STEP_DOCUMENTS:
        connection.cursor().execute(f"ANALYZE {TABLE}")


def _queue(project: Project) -> Job:
    return jobs.enqueue(JOB, project, key=str(project.id))


def _backlog(project: Project) -> QuerySet[IndexBacklog]:
    return IndexBacklog.objects.filter(project=project).order_by("-is_new", "batch", "first")


def _note_imports(project: Project) -> bool:
    """Puts any new ones into the backlog, so that importing need not. Says if one is being delivered or undone."""
    uploads = list(project.uploads.filter(outcome__isnull=False).only("project", "arriving", "undoing"))
    published = {upload.id for upload in uploads}
    state, _ = IndexState.objects.get_or_create(project=project)
    if state.format != FORMAT or not published.issubset(state.uploads):
        with transaction.atomic():
            state = IndexState.objects.select_for_update().get(project=project)
            known = set(state.uploads if state.format == FORMAT else ())
            batches = Batch.objects.filter(upload__in=published - known, size__gt=0)
            _backlog(project).filter(batch__in=batches.values("id")).delete()
            note_runs(project.id, [(pk, 1, size) for pk, size in batches.values_list("id", "size")], is_new=True)
            state.format, state.uploads, state.step = FORMAT, sorted(known | published), state.step + 1
            state.save()
    return any(upload.is_busy for upload in uploads)


def _step(project: Project) -> int:
    """Indexes the next few documents of the backlog. Says about how many, and 0 only if there were none.

    It reads the backlog before the documents, so a change that it misses leaves a row that it does not remove.
    """
    state, terms = IndexState.objects.get(project=project), Terms(project.id)
    runs = list(_backlog(project)[:200])
    if not runs:
        return 0
    ids, finished, cut = _next_documents(runs)
    fresh = {document.id: terms.of(document) for document in read(ids, LAYERS)}
    held = dict(IndexedDocument.objects.filter(pk__in=ids).values_list("pk", "terms"))
    changed = {pk: own for pk, own in fresh.items() if own != held.get(pk)}
    with transaction.atomic():
        if not IndexState.objects.filter(project=project, step=state.step).update(step=state.step + 1):
            return 1  # another process was quicker, and may have read later annotations
        IndexedDocument.objects.filter(pk__in=changed.keys() & held.keys()).delete()
        insert_rows(IndexedDocument, ["document", "terms"], changed.items())
        IndexBacklog.objects.filter(id__in=finished).delete()
        IndexBacklog.objects.bulk_update(cut, ["first"])
    return max(len(ids), 1)


def _next_documents(runs: list[IndexBacklog]) -> tuple[list[int], list[int], list[IndexBacklog]]:
    """The ids of a step's documents and of the runs that it finishes, and what is left of the runs that it begins."""
    taken: dict[int, int] = {}  # a document's id, and its length
    seen: dict[int, set[int]] = defaultdict(set)  # the positions in each batch
    finished: list[int] = []
    characters = 0
    for run in runs:
        last = min(run.last, run.first + STEP_DOCUMENTS - len(taken) - 1)
        if not seen[run.batch].issuperset(range(run.first, last + 1)):
            rows = StoredDocument.objects.filter(batch=run.batch, position__range=(run.first, last))
            for pk, position, length in rows.order_by("position").values_list("id", "position", Length("text")):
                characters += 0 if pk in taken else length
                taken[pk] = length
                if characters > STEP_CHARACTERS:
                    last = position
                    break
            seen[run.batch].update(range(run.first, last + 1))
        if last < run.last:
            run.first = last + 1
            return list(taken), finished, [run]
        finished.append(run.id)
        if characters > STEP_CHARACTERS:
            break
    return list(taken), finished, []
