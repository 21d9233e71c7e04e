"""What today's pipeline would have saved on the work that is finished."""

from collections.abc import Iterator
from typing import Any

from annotator.errors import InputError
from annotator.jobs import Progress
from annotator.models import Job, Project, StoredDocument
from annotator.queries.finding import numbered_batches
from annotator.text import Document
from preannotate.learner.case import Case
from preannotate.learner.replay import METHODS, method_named, replay, summary
from preannotate.learning.cases import case_of, static_today
from preannotate.learning.lessons import Truth, latest_finished, truths
from preannotate.project_pipeline import pipeline_for

MOST_DOCUMENTS = 2_000


def run(job: Job, progress: Progress) -> dict[str, Any]:
    project = job.project
    assert project
    batches = [batch.id for batch in numbered_batches(project, job.payload["batches"])]
    documents = latest_finished(project, batches, MOST_DOCUMENTS)
    if not documents:
        raise InputError("There is no finished work to replay.")
    right = truths(project, documents)
    results: dict[str, Any] = {}

    def finished() -> Iterator[tuple[Document, Case]]:
        for at in range(0, len(documents), 20):
            progress(len(results) * len(documents) + at, len(METHODS) * len(documents))
            for one, case in _cases(project, documents[at : at + 20], right):
                yield case.document.replace(spans=right[one].spans), case

    for method in METHODS:
        results[method] = summary(list(replay(finished(), project.scheme, method_named(method))))
    return {"methods": results, "assisted": sum(not truth.scratch for truth in right.values())}


def _cases(project: Project, documents: list[int], right: dict[int, Truth]) -> Iterator[tuple[int, Case]]:
    found = StoredDocument.objects.in_bulk(documents)
    stored, pipeline = [found[one] for one in documents if one in found and one in right], pipeline_for(project)
    for one, static in zip(stored, static_today(project, pipeline, stored), strict=True):
        yield one.id, case_of(pipeline, one, static, right[one.id].labels)
