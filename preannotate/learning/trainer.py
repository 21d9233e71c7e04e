"""A project's learner in this process: loaded from its checkpoint, and trained on the examples that came since."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from uuid import UUID

from django.db import transaction

from annotator.db.bulk import update_rows
from annotator.models import Project, StoredFile
from annotator.text import Scheme, Span
from preannotate.learner import storage
from preannotate.learner.learner import Learner
from preannotate.learner.prepared import PreparedDocument
from preannotate.learning.examples import MOST_AT_ONCE
from preannotate.learning.preparing import prepare_examples
from preannotate.models.learning import CHECKPOINT, CHECKPOINTS, Learning, Mode, TrainingExample
from preannotate.pipeline import Pipeline

# In characters, where an example counts for some more. It is a few seconds' work for a worker that starts cold.
WORK_A_CHECKPOINT, WORK_AN_EXAMPLE = 600_000, 500
FAR_BEHIND = 300  # examples, beyond which loading the checkpoint is quicker than going over them
MOST_TRAINERS = 3

_trainers: dict[UUID, "ProjectTrainer"] = {}
_lock = threading.RLock()


class ProjectTrainer:
    """Feeds a `Learner` the project's training examples in order. `last_example` is the id that it has reached."""

    def __init__(self, learning: Learning) -> None:
        self.project_id, self.generation = learning.project_id, learning.generation
        self.learner, self.last_example, self._unsaved = Learner(), 0, 0
        self.checkpoint_id = learning.checkpoint_id
        if learning.checkpoint and not learning.has_old_checkpoint:
            self.learner = storage.load_checkpoint(b"".join(learning.checkpoint.read()))
            self.last_example = learning.checkpoint_example

    def catch_up(self, project: Project, pipeline: Pipeline, seconds: float) -> bool:
        """Learns the next examples for about that long. Says whether that was all of them."""
        until, examples = time.monotonic() + seconds, TrainingExample.objects.filter(project=project, failed=False)
        backlog = examples.filter(id__gt=self.last_example).order_by("-id").values_list("id", flat=True)
        self.last_example = backlog[2 * MOST_AT_ONCE :].first() or self.last_example
        while some := list(examples.filter(id__gt=self.last_example).select_related("document").order_by("id")[:20]):
            prepared = prepare_examples(project, pipeline, some)
            scores = [self._learn(example, *one, pipeline.scheme) for example, one in zip(some, prepared, strict=True)]
            if new := [score for score in scores if score]:
                with transaction.atomic():
                    update_rows(TrainingExample, ["final_spans", "learner_actions", "static_actions"], new)
            if self._unsaved >= WORK_A_CHECKPOINT:
                self.save()
            if time.monotonic() > until:
                return not examples.filter(id__gt=self.last_example).exists()
        return True

    def save(self) -> None:
        """Stores a checkpoint, unless another worker has stored one that is as far."""
        own = Learning.objects.filter(project=self.project_id, generation=self.generation)
        behind = own.exclude(checkpoint_example__gte=self.last_example, checkpoint__name=CHECKPOINT)
        self._unsaved = 0
        for previous in behind.values_list("checkpoint", flat=True):
            packed = storage.dump_checkpoint(self.learner)
            file = StoredFile.objects.create(project_id=self.project_id, name=CHECKPOINT)
            file.fill(BytesIO(packed))
            if not own.filter(checkpoint=previous).update(checkpoint=file, checkpoint_example=self.last_example):
                file.delete()
            else:
                self.checkpoint_id = file.id
                # The previous one stays, since another worker may be reading it.
                files = StoredFile.objects.filter(project=self.project_id, name__startswith=CHECKPOINTS)
                files.filter(id__lt=previous or file.id).delete()

    def _learn(
        self, example: TrainingExample, doc: PreparedDocument, shown: list[Span], scheme: Scheme
    ) -> tuple[int, int, int, int] | None:
        """Gives the example's score and id, if it has none yet."""
        score = None
        try:
            if example.spans is None:
                self.learner.unlearn(doc)
            else:
                score = self.learner.learn(
                    doc, example.spans, scheme, shown=shown, scratch=example.scratch, again=example.again
                )
        except Exception as error:
            # Left out from now on, or one document would stop all learning.
            TrainingExample.objects.filter(id=example.id).update(failed=True)
            error.add_note(f"The document {example.document.name} was left out.")
            raise
        self.last_example, self._unsaved = example.id, self._unsaved + len(doc.document.text) + WORK_AN_EXAMPLE
        return (score.spans, score.learner, score.static, example.id) if score and example.final_spans is None else None


@contextmanager
def trainer_of(learning: Learning) -> Iterator[ProjectTrainer]:
    """One thread at a time. After an error the learner may be half changed, so it is not kept."""
    with _lock:
        trainer = _trainers.pop(learning.generation, None)
        if trainer is None or _is_far_behind(trainer, learning) or _is_not_the_frozen_one(trainer, learning):
            trainer = ProjectTrainer(learning)
        yield trainer
        _trainers[learning.generation] = trainer
        for generation in list(_trainers)[:-MOST_TRAINERS]:
            del _trainers[generation]


def _is_not_the_frozen_one(trainer: ProjectTrainer, learning: Learning) -> bool:
    """Workers that trained at different times had different dictionaries. All of them must use the saved learner."""
    return learning.mode == Mode.FROZEN and trainer.checkpoint_id != learning.checkpoint_id


def _is_far_behind(trainer: ProjectTrainer, learning: Learning) -> bool:
    missed = TrainingExample.objects.filter(
        project=learning.project_id, id__range=(trainer.last_example + 1, learning.checkpoint_example)
    )
    return trainer.last_example < learning.checkpoint_example and missed.count() > FAR_BEHIND
