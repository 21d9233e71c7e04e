"""Pre-annotation as jobs of a few hundred documents, so that a large batch spreads over the workers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator import history, jobs
from annotator.actions.suggestions import store_suggestions
from annotator.models import Batch, Job, JobState, Priority, Project, StoredDocument
from preannotate.concepts import labels_with_ids
from preannotate.history import PreAnnotationRepeated
from preannotate.learning.preparing import Suggested, static_today, with_given
from preannotate.learning.refining import Paused, has_examples, keep_static, refine, refine_layers
from preannotate.pipeline import Pipeline
from preannotate.project_pipeline import edition_of, pipeline_for
from preannotate.queries.jobs import REFRESH, SUGGEST
from preannotate.queries.reach import MOST_SWEPT, upcoming
from preannotate.steps import STEP_CHARACTERS, in_steps

PART = 250  # documents in a job
MOST_TOGETHER = 2_000  # short documents, of several jobs, in one run


def queue(project: Project, batches: Iterable[Batch], kind: str = SUGGEST) -> bool:
    """Queues the jobs that pre-annotate these batches, and says whether any of them was not waiting already.

    A refresh only improves suggestions that exist: it runs last, and nobody waits for it.
    """
    waiting = set(project.jobs.filter(kind=kind, state=JobState.QUEUED).values_list("key", flat=True))
    new = [
        Job(
            kind=kind,
            key=key,
            project=project,
            batch=batch if kind == SUGGEST else None,
            priority=Priority.NORMAL if kind == SUGGEST else Priority.BACKGROUND,
            payload={"batch": batch.id, "first": first},
            total=min(PART, batch.size + 1 - first),
        )
        for batch in batches
        for first in range(1, batch.size + 1, PART)
        if (key := f"{batch.id}:{first}") not in waiting
    ]
    jobs.enqueue_many(new)
    return bool(new)


@transaction.atomic
def run_again(project: Project, *, batches: Sequence[int] = ()) -> int:
    """Pre-annotates the batches with these numbers, or all. Returns how many have documents that can still change."""
    unseen = _with_unseen_documents(project)
    chosen = list(unseen.filter(number__in=batches) if batches else unseen)
    if queue(project, chosen):
        history.record(project, PreAnnotationRepeated([batch.number for batch in chosen]))
    return len(chosen)


def plan_refresh(job: Job, progress: jobs.Progress) -> None:
    """Queues a refresh of every batch, and itself refreshes the documents that people are about to get."""
    assert job.project
    queue(job.project, _with_unseen_documents(job.project), REFRESH)
    for step in in_steps(one for one in upcoming(job.project, MOST_SWEPT) if one.suggestions is not None):
        suggest_documents(job.project, step)


def run(job: Job, progress: jobs.Progress) -> None:
    """Pre-annotates a job's documents. A job has a fixed cost, so one with little text takes the next ones along."""
    assert job.project
    unseen = StoredDocument.objects.filter(frozen=False, batch__visible=True)
    unseen = unseen if job.kind == SUGGEST else unseen.exclude(suggestions=None)
    documents = _parts(unseen, [job.payload])
    fitting = STEP_CHARACTERS * len(documents) // (sum(len(one.text) for one in documents) + 1) if documents else PART
    room = min(fitting, PART if has_examples(job.project) else MOST_TOGETHER) - len(documents)
    documents += _parts(unseen, jobs.take_along(job, room))
    done = 0
    for step in in_steps(documents):
        suggest_documents(job.project, step)
        progress(done := done + len(step), len(documents))


def _parts(documents: QuerySet[StoredDocument], payloads: Iterable[dict[str, int]]) -> list[StoredDocument]:
    batches = defaultdict(list)
    for payload in payloads:
        batches[payload["first"]].append(payload["batch"])
    return [
        document
        for first, ids in batches.items()
        for document in documents.filter(batch__in=ids, position__range=(first, first + PART - 1))
    ]


def suggest_documents(project: Project, stored: Sequence[StoredDocument]) -> None:
    """Replaces the suggestions of those documents that no browser has fetched yet."""
    edition = None
    # A change that comes meanwhile may have been refreshed already, and must not be written over with older results.
    while edition != (edition := edition_of(project)):
        project.refresh_from_db(fields=["scheme", "language"])
        pipeline = pipeline_for(project)
        static = static_today(project, pipeline, stored)
        try:
            refined = refine(project, pipeline, stored, static)
        except Paused:
            if any(one.suggestions is None for one in stored):
                raise
            return
        final = zip(stored, _with_ids(project, pipeline, stored, static, refined or static), strict=True)
        completed = [pipeline.completed(with_given(pipeline, one), spans) for one, spans in final]
        found, snapshots = refine_layers(project, pipeline, stored, static, completed)
        with transaction.atomic():
            store_suggestions({one.id: own for one, own in zip(stored, found, strict=True)}, pipeline.version)
            keep_static(project, stored, refined and static, snapshots)
        for name, cause in pipeline.failures.items():
            project.sources.filter(name=name, error="", project__suggestion_setup__edition=edition).update(error=cause)


def _with_ids(
    project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument], static: Suggested, final: Suggested
) -> Suggested:
    if project.as_published or not labels_with_ids(project.scheme):
        return final
    from preannotate.concepts.linking import Linking

    return list(map(Linking(project, pipeline, stored), stored, static, final))


def _with_unseen_documents(project: Project) -> QuerySet[Batch]:
    unseen = StoredDocument.objects.filter(batch=OuterRef("pk"), frozen=False)
    return Batch.objects.of(project).filter(Exists(unseen)).order_by("number")
