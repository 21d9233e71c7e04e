"""Notes which documents' annotations have changed, in the transaction that changes them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F

from annotator import signals
from annotator.actions.saving import SavedChange, with_changed_labelling
from annotator.db.bulk import insert_rows
from annotator.models import Batch, Project, StoredDocument
from curation.models import IndexBacklog, IndexState

Place = tuple[int, int]  # a document's batch and position


def connect() -> None:
    signals.changes_saved.connect(after_saves)
    signals.suggestions_stored.connect(after_suggesting)
    signals.documents_moved.connect(after_moving)
    for signal in (
        signals.documents_added,
        signals.worksheets_imported,
        signals.batches_restored,
        signals.gold_changed,
    ):
        signal.connect(after_other_changes)


def after_saves(project: Project, saved: list[SavedChange], **signal: Any) -> None:
    _note_places(project.id, ((sheet.batch_id, sheet.position) for sheet in with_changed_labelling(saved)))


def after_suggesting(documents: Sequence[int], **signal: Any) -> None:
    if rows := list(StoredDocument.objects.filter(id__in=documents).values_list("batch__project", "batch", "position")):
        _note_places(rows[0][0], (row[1:] for row in rows))


def after_other_changes(
    project: Project, batches: Iterable[Batch], places: Iterable[Place] | None = None, **signal: Any
) -> None:
    if places is None:
        note_runs(project.id, [(batch.id, 1, batch.size) for batch in batches if batch.size])
    else:
        _note_places(project.id, places)


def after_moving(project: Project, resized: list[Batch], **signal: Any) -> None:
    """The backlog goes by places, so what it held of these batches may now be anywhere in them."""
    IndexState.objects.filter(project=project).update(step=F("step") + 1)
    backlog = IndexBacklog.objects.filter(project=project, batch__in=[one.id for one in resized])
    if held := set(backlog.values_list("is_new", flat=True)):
        note_runs(project.id, [(one.id, 1, one.size) for one in resized if one.size], is_new=True in held)


def _note_places(project_id: int, places: Iterable[Place]) -> None:
    runs: list[list[int]] = []
    for batch, position in sorted(set(places)):
        if runs and (runs[-1][0], runs[-1][2]) == (batch, position - 1):
            runs[-1][2] = position
        else:
            runs.append([batch, position, position])
    note_runs(project_id, runs)


def note_runs(project_id: int, runs: Sequence[Sequence[int]], is_new: bool = False) -> None:
    """Each run is a batch's id, and the first and the last position."""
    if runs:
        insert_rows(
            IndexBacklog, ["project", "is_new", "batch", "first", "last"], [(project_id, is_new, *run) for run in runs]
        )
