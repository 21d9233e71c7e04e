"""Notes that there is something to learn, and queues the jobs. A person's request pays for no more than that."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Exists, Q

from annotator import jobs, signals
from annotator.actions.saving import SavedChange, with_changed_labelling
from annotator.db.bulk import insert_rows
from annotator.models import Batch, Job, Priority, Project, StoredDocument
from preannotate.learning.label_starts import note_new_labels
from preannotate.models.learning import Learning, Mode, TrainingExample, Unread

LEARN, REPLAY = "learn", "replay"
FEW_PLACES = 50  # with more new gold than this, its batches are read whole
GATHER_SECONDS = 0.3  # so that a busy team's documents share a job


def connect() -> None:
    signals.changes_saved.connect(_changes_saved)
    signals.gold_changed.connect(_gold_changed)
    signals.worksheets_imported.connect(read_again)
    signals.batches_restored.connect(read_again)
    signals.documents_moved.connect(read_again)
    signals.batches_deleted.connect(_look_ahead)
    signals.work_assigned.connect(_look_ahead)
    signals.new_work_wanted.connect(_is_looking_ahead)
    signals.workspace_opened.connect(_warm_up)
    signals.project_created.connect(note_new_labels)
    signals.scheme_changed.connect(note_new_labels)
    signals.scheme_changed.connect(_look_ahead)


def wake(project: Project, priority: Priority = Priority.WAITED_FOR) -> Job:
    """Queues the job that learns, unless one is waiting."""
    return jobs.enqueue(LEARN, project, key=str(project.id), priority=priority, delay=GATHER_SECONDS)


def read_again(project: Project, batches: Iterable[Batch], **_: Any) -> None:
    """Has the learner look at all the finished work of these batches."""
    _note(project, ((batch.id, None) for batch in batches))


def _changes_saved(project: Project, saved: list[SavedChange], **_: Any) -> None:
    _note(project, sorted({(sheet.batch_id, sheet.document_id) for sheet in with_changed_labelling(saved)}))


def _gold_changed(project: Project, batches: list[Batch], places: Sequence[tuple[int, int]] = (), **_: Any) -> None:
    if 0 < len(places) <= FEW_PLACES:
        there = reduce(or_, (Q(batch=batch, position=position) for batch, position in places))
        _note(project, StoredDocument.objects.filter(there).values_list("batch", "id"))
    else:
        read_again(project, batches)


def _note(project: Project, unread: Iterable[tuple[int, int | None]]) -> None:
    if not project.as_published and (rows := list(unread)):
        insert_rows(Unread, ["batch", "document"], rows, project=project)
        wake(project)


def _look_ahead(project: Project, **_: Any) -> None:
    if TrainingExample.objects.filter(project=project).exists():
        Learning.objects.filter(project=project).update(swept_at=0)
        wake(project)


def _is_looking_ahead(project: Project, **_: Any) -> bool:
    has_learned = Exists(TrainingExample.objects.filter(project=project))
    is_at_work = Exists(Job.objects.active().filter(project=project, kind=LEARN))
    return Learning.objects.filter(has_learned, is_at_work, project=project, swept_at=0).exclude(mode=Mode.OFF).exists()


def _warm_up(project: Project, **_: Any) -> None:
    """A worker that has rested takes seconds to load the learner. It does so while the first document is read."""
    has_learned = Exists(TrainingExample.objects.filter(project=project))
    if Learning.objects.filter(has_learned, project=project, mode=Mode.ON).exists():
        wake(project)
