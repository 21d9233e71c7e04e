"""The learner's turn in pre-annotation."""

import logging
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from django.db import DatabaseError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.db.bulk import insert_rows
from annotator.errors import InputError
from annotator.models import Project, State, StoredDocument, Worksheet
from annotator.text import Annotations
from preannotate.layers import has_layers
from preannotate.learning.examples import collect, learning_of
from preannotate.learning.pinned import snapshot_of
from preannotate.learning.preparing import Suggested, prepare_stored
from preannotate.models.learning import Learning, Mode, StaticSuggestions, TrainingExample
from preannotate.pipeline import Pipeline
from preannotate.project_pipeline import pipeline_for

if TYPE_CHECKING:
    from preannotate.learning.trainer import ProjectTrainer

logger = logging.getLogger(__name__)

TURN_SECONDS = 1.5  # for which one job keeps the learner to itself
_A_TURN = 50  # documents


class Paused(InputError):
    """A frozen learner cannot give its suggestions, so nobody gets others until a lead has decided."""

    def __init__(self) -> None:
        super().__init__("The frozen learner cannot be used. Choose what to do under Suggestions, Learner.")


class Layered(NamedTuple):
    """Some documents' suggestions on all layers."""

    annotations: list[Annotations]
    snapshots: dict[int, int]  # by the document's id, what `pinned` will answer from


def refine(
    project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument], static: Suggested
) -> Suggested | None:
    """The learner's suggestions. None if it has no part in them, or has failed: the lead then sees why."""
    with noting_errors(project):
        learning = collect(project)
        if not learning.is_paused:
            has_turn = learning.mode != Mode.OFF and has_examples(project)
            return _learned(project, learning, pipeline, stored, static) if has_turn else None
    if learning_of(project).mode == Mode.FROZEN:
        raise Paused
    return None


def refine_layers(
    project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument], static: Suggested, found: list[Annotations]
) -> Layered:
    """What was `found`, with the learner's attributes, relations and categories. It is as it was if that fails."""
    if has_layers(pipeline.scheme) and (learning := learning_of(project)).learns_layers and not learning.is_paused:
        with noting_errors(project):
            return _layered(project, learning, pipeline, stored, static, found)
    return Layered(found, {})


def keep_static(
    project: Project, stored: Sequence[StoredDocument], static: Suggested | None, snapshots: Mapping[int, int]
) -> None:
    """Notes what the learner started from, if it had a turn. For the transaction that has stored its suggestions."""
    if static is None and not StaticSuggestions.objects.filter(project=project).exists():
        return
    unseen = StoredDocument.objects.filter(id__in=[one.id for one in stored], frozen=False)
    StaticSuggestions.objects.filter(document__in=unseen).delete()
    if static is not None:
        ids = set(unseen.values_list("id", flat=True))
        rows = [
            (one.id, spans, snapshots.get(one.id)) for one, spans in zip(stored, static, strict=True) if one.id in ids
        ]
        insert_rows(StaticSuggestions, ["document", "spans", "snapshot"], rows, project=project)


def has_examples(project: Project) -> bool:
    """A frozen learner outlives the batches that it learned from."""
    saved = Learning.objects.filter(project=project, checkpoint__isnull=False)
    return TrainingExample.objects.filter(project=project).exists() or saved.exists()


@contextmanager
def noting_errors(project: Project) -> Iterator[None]:
    """Trouble with the database is left to the job, which tries again."""
    try:
        yield
    except DatabaseError:
        raise
    except Exception as error:
        logger.exception("The learner of %s failed", project.slug)
        message = "".join(traceback.format_exception_only(error)).strip().replace("\0", "")[:2000]
        Learning.objects.filter(project=project).update(error=message, error_at=timezone.now())


def _learned(
    project: Project, learning: Learning, pipeline: Pipeline, stored: Sequence[StoredDocument], static: Suggested
) -> Suggested:
    refined = list(static)

    def turn(trainer: "ProjectTrainer", places: list[int]) -> None:
        for at in _untaught(stored, places):
            doc = prepare_stored(pipeline, stored[at], static[at], revision=trainer.encoder_revision)
            refined[at] = pipeline.scheme.resolved_spans(trainer.learner.predictor.suggest(doc, pipeline.scheme))

    _in_turns(project, learning, pipeline, stored, turn)
    return refined


def _layered(
    project: Project,
    learning: Learning,
    pipeline: Pipeline,
    stored: Sequence[StoredDocument],
    static: Suggested,
    found: list[Annotations],
) -> Layered:
    from preannotate.layer_learner.predictor import LayerPredictor
    from preannotate.layer_learner.renamed import for_today
    from preannotate.layer_learner.ruled import suggest_layers

    learned: dict[int, Annotations] = {}
    snapshots: dict[int, int] = {}

    def suggested(predictor: LayerPredictor, at: int) -> Annotations:
        return suggest_layers(predictor, pipeline, stored[at].as_document(), static[at], found[at])

    def turn(trainer: "ProjectTrainer", places: list[int]) -> None:
        if trainer.layers:
            snapshot = snapshot_of(trainer.layers, project, learning.generation)  # first: it may be a faster worker's
            predictor = for_today(trainer.layers.predictor, pipeline.scheme)
            for at in _untaught(stored, places):
                learned[at], snapshots[stored[at].id] = suggested(predictor, at), snapshot

    if has_examples(project):
        _in_turns(project, learning, pipeline, stored, turn)
    cues = LayerPredictor()
    return Layered([learned[at] if at in learned else suggested(cues, at) for at in range(len(stored))], snapshots)


def _in_turns(
    project: Project,
    learning: Learning,
    pipeline: Pipeline,
    stored: Sequence[StoredDocument],
    turn: Callable[["ProjectTrainer", list[int]], None],
) -> None:
    """Gives `turn` a trainer that has caught up, and the places of a few documents at a time.

    It must ask again which of them are `_untaught`, since the trainer may just have learned one.
    """
    from preannotate.learning.trainer import trainer_of

    if pipeline.background != learning.background:  # switched just now, and the new learner must not start otherwise
        pipeline = pipeline_for(Project.objects.get(id=project.id))
    waiting = _untaught(stored, range(len(stored)))
    while waiting:
        with trainer_of(learning) as trainer:
            if trainer.catch_up(project, pipeline, TURN_SECONDS):
                turn(trainer, waiting[:_A_TURN])
                del waiting[:_A_TURN]


def _untaught(stored: Sequence[StoredDocument], places: Sequence[int]) -> list[int]:
    """Imported gold and annotations freeze nothing, and no document may get suggestions learned from itself."""
    examples = TrainingExample.objects.filter(document=OuterRef("pk"))
    work = Worksheet.objects.filter(document=OuterRef("pk"), state=State.FINISHED)
    asked = StoredDocument.objects.filter(id__in=[stored[at].id for at in places])
    taught = set(asked.filter(Q(gold__isnull=False) | Exists(examples) | Exists(work)).values_list("id", flat=True))
    return [at for at in places if stored[at].id not in taught]
