"""The learner's turn in pre-annotation."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import DatabaseError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.db.bulk import insert_rows
from annotator.errors import InputError
from annotator.models import Project, State, StoredDocument, Worksheet
from preannotate.learning.examples import collect, learning_of
from preannotate.learning.preparing import Suggested, prepare_stored
from preannotate.models.learning import Learning, Mode, StaticSuggestions, TrainingExample
from preannotate.pipeline import Pipeline

logger = logging.getLogger(__name__)

TURN_SECONDS = 1.5  # for which one job keeps the learner to itself
_A_TURN = 50  # documents


class Paused(InputError):
    """A frozen learner cannot give its suggestions, so nobody gets others until a lead has decided."""

    def __init__(self) -> None:
        super().__init__("The frozen learner cannot be used. Choose what to do under Suggestions, Learner.")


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


def keep_static(project: Project, stored: Sequence[StoredDocument], static: Suggested | None) -> None:
    """Notes what the learner started from, if it had a turn. For the transaction that has stored its suggestions."""
    unseen = StoredDocument.objects.filter(id__in=[one.id for one in stored], frozen=False)
    StaticSuggestions.objects.filter(document__in=unseen).delete()
    if static is not None:
        ids = set(unseen.values_list("id", flat=True))
        rows = [(one.id, spans) for one, spans in zip(stored, static, strict=True) if one.id in ids]
        insert_rows(StaticSuggestions, ["document", "spans"], rows, project=project)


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
    from preannotate.learning.trainer import trainer_of

    refined, untaught = list(static), _untaught(stored, range(len(stored)))
    while untaught:
        with trainer_of(learning) as trainer:
            if trainer.catch_up(project, pipeline, TURN_SECONDS):
                some, untaught = untaught[:_A_TURN], untaught[_A_TURN:]
                for at in _untaught(stored, some):  # again, since it may just have learned one of them
                    doc = prepare_stored(pipeline, stored[at], static[at])
                    refined[at] = pipeline.scheme.resolved_spans(
                        trainer.learner.predictor.suggest(doc, pipeline.scheme)
                    )
    return refined


def _untaught(stored: Sequence[StoredDocument], places: Sequence[int]) -> list[int]:
    """Imported gold and annotations freeze nothing, and no document may get suggestions learned from itself."""
    examples = TrainingExample.objects.filter(document=OuterRef("pk"))
    work = Worksheet.objects.filter(document=OuterRef("pk"), state=State.FINISHED)
    asked = StoredDocument.objects.filter(id__in=[stored[at].id for at in places])
    taught = set(asked.filter(Q(gold__isnull=False) | Exists(examples) | Exists(work)).values_list("id", flat=True))
    return [at for at in places if stored[at].id not in taught]
