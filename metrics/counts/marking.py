"""Notes what has to be counted again. This runs inside every save, so it does as little as it can."""

import time
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from django.utils import timezone

from annotator.actions.saving import SavedChange
from annotator.db.bulk import insert_rows
from annotator.jobs import enqueue
from annotator.models import Batch, Job, Priority, Project, State, Worksheet
from annotator.text.layers import layers_of
from annotator.text.scheme import Scheme
from metrics.models.counts import BLOCK_SIZE, ONLY_GOLD, Block, Uncounted

JOB = "count"
FEW_DOCUMENTS = 50
# Rewriting a block costs more than a save, so saves are left to gather. A reader does not wait for that.
WAIT_SECONDS = 20
BULK_WAIT_SECONDS = 5

_FIELDS = ["batch", "part", "position"]
_queued_at: dict[int, float] = {}


def after_saves(project: Project, saved: list[SavedChange], **signal: Any) -> None:
    """Marks the documents whose finished or skipped work has changed, or was opened again."""
    ended = (State.FINISHED, State.SKIPPED)
    changed = [sheet for sheet, change in saved if sheet.state in ended or change.kind == "unfinish"]
    mark_documents(project, {(sheet.batch_id, sheet.position) for sheet in changed})


def mark_documents(project: Project, places: Iterable[tuple[int, int]]) -> None:
    """Has these documents counted again. Each place is a batch's id and a position in it."""
    if rows := [(batch, (position - 1) // BLOCK_SIZE, position) for batch, position in places]:
        insert_rows(Uncounted, _FIELDS, rows)
        # The job that this process has just queued has not started yet, so most saves need not look for it.
        if time.monotonic() > _queued_at.get(project.id, -inf) + WAIT_SECONDS - 1:
            job = queue(project, WAIT_SECONDS)
            _queued_at[project.id] = time.monotonic() - (timezone.now() - job.created_at).total_seconds()


def mark_batches(project: Project, batches: Iterable[Batch], **signal: Any) -> None:
    """Has every document of these batches counted again."""
    _mark_blocks(project, batches, None)


def _mark_blocks(project: Project, batches: Iterable[Batch], mark: int | None) -> None:
    if rows := [(batch.id, part, mark) for batch in batches for part in range((batch.size - 1) // BLOCK_SIZE + 1)]:
        insert_rows(Uncounted, _FIELDS, rows)
        queue(project, BULK_WAIT_SECONDS)


def after_gold_change(project: Project, batches: list[Batch], places: Sequence[tuple[int, int]] = (), **_: Any) -> None:
    if 0 < len(places) < FEW_DOCUMENTS:
        mark_documents(project, places)
    else:
        _mark_blocks(project, batches, ONLY_GOLD)


def after_scheme_change(project: Project, before: Scheme, **signal: Any) -> None:
    """Has the work counted as the scheme now reads it. Blocks know what they were counted with, so none is marked."""
    if counted_by(project.scheme) != counted_by(before) and Block.objects.filter(batch__project=project).exists():
        queue(project, BULK_WAIT_SECONDS)


def counted_by(scheme: Scheme, merges: int | None = None) -> str:
    """All of a scheme that its counts depend on, as it is now or with only its first so many merges."""
    reading = *scheme.aliases[:merges], *scheme.reading[len(scheme.aliases) :]
    joins = sorted(
        (label.id, *([span_id for _, span_id in end] for end in (label.head_ids, label.tail_ids)))
        for label in scheme.of_kind["relation"]
    )
    rivals = sorted(sorted(label.id for label in labels) for group, labels in scheme.groups.items() if group.one_of)
    with_ids = sorted(label.id for label in scheme.span_labels if label.concept_ids)
    return repr((reading, layers_of(scheme), joins, rivals, with_ids))


def after_suggesting(documents: list[int], **signal: Any) -> None:
    """Marks the documents that got suggestions after someone finished them, as imported work freezes none."""
    finished = Worksheet.objects.filter(document__in=documents, state=State.FINISHED)
    if places := set(finished.values_list("batch", "position")):
        mark_documents(Batch.objects.get(id=min(places)[0]).project, places)


def queue(project: Project, seconds: int = 0) -> Job:
    """Queues the counting job. A project's jobs share one key, so no two workers count it at once."""
    return enqueue(JOB, project, key=str(project.id), priority=Priority.BACKGROUND, delay=seconds)
