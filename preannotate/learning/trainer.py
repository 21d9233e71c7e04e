"""A project's learner in this process: loaded from its checkpoint, and trained on the examples that came since."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from annotator.chunks import chunked
from annotator.db.bulk import update_rows
from annotator.jobs.activity import activity
from annotator.models import Project, StoredFile
from annotator.text import Annotations, Span
from annotator.text.layers import asks_for_ids
from preannotate.layer_learner import storage as layer_storage
from preannotate.layer_learner.learner import LayerLearner
from preannotate.layer_learner.ruled import ruled_layers
from preannotate.layers import has_layers
from preannotate.learner import storage
from preannotate.learner.learner import Learner
from preannotate.learner.prepared import PreparedDocument
from preannotate.learner.scores import Score
from preannotate.learning.examples import MOST_AT_ONCE
from preannotate.learning.preparing import prepare_examples, stored_vectors, with_given
from preannotate.models.learning import CHECKPOINT, CHECKPOINTS, Learning, Mode, TrainingExample
from preannotate.pipeline import Pipeline
from preannotate.topic_scores import TopicScore, scored

if TYPE_CHECKING:
    from preannotate.concepts.linking import Linking

# In characters, where an example counts for some more. It is what a worker that is killed may lose.
WORK_A_CHECKPOINT, WORK_AN_EXAMPLE = 600_000, 500
WORK_WORTH_KEEPING = 10_000  # when a worker ends: less is learned again in a moment
FAR_BEHIND = 300  # examples, beyond which loading the checkpoint is quicker than going over them
EXAMPLES_A_STEP, EXAMPLES_A_LINKER = 20, 200
MOST_TRAINERS = 3
SCORE_COLUMNS = ("final_spans", "learner_actions", "static_actions", "topic_scores")

_trainers: dict[UUID, "ProjectTrainer"] = {}
_lock = threading.RLock()


class ProjectTrainer:
    """Feeds the project's training examples in order to a `Learner`, and to a `LayerLearner` once one is needed.

    `last_example` is the id that it has reached.
    """

    def __init__(self, learning: Learning) -> None:
        self.project_id, self.generation = learning.project_id, learning.generation
        self.learner, self.last_example, self.unsaved = Learner(), 0, 0
        self.checkpoint_id, self.encoder_revision = learning.checkpoint_id, learning.encoder_revision
        self.layers: LayerLearner | None = None
        self._learns_layers = learning.layers
        if learning.checkpoint and not learning.has_old_checkpoint:
            packed = b"".join(learning.checkpoint.read())
            self.learner = storage.load_checkpoint(packed, partial(stored_vectors, self.encoder_revision))
            self.layers = layer_storage.learner_in(packed)
            self.last_example = learning.checkpoint_example

    @property
    def examples_learned(self) -> int:
        return max(self.learner.examples_learned, self.layers.progress.documents if self.layers else 0)

    def catch_up(self, project: Project, pipeline: Pipeline, seconds: float) -> bool:
        """Learns the next examples for about that long. Says whether that was all of them."""
        until, examples = time.monotonic() + seconds, TrainingExample.objects.filter(project=project, failed=False)
        backlog = examples.filter(id__gt=self.last_example).order_by("-id").values_list("id", flat=True)
        self.last_example = backlog[2 * MOST_AT_ONCE :].first() or self.last_example
        for some, link in self._steps(project, pipeline, examples):
            prepared = prepare_examples(project, pipeline, some, self.encoder_revision)
            scores = [self._learn(link, example, *one) for example, one in zip(some, prepared, strict=True)]
            if new := [score for score in scores if score]:
                with transaction.atomic():
                    update_rows(TrainingExample, SCORE_COLUMNS, new)
            if self.unsaved >= WORK_A_CHECKPOINT:
                self.save()
            if time.monotonic() > until:
                return not examples.filter(id__gt=self.last_example).exists()
        return True

    def _steps(
        self, project: Project, pipeline: Pipeline, examples: QuerySet[TrainingExample]
    ) -> Iterator[tuple[list[TrainingExample], "Linking | None"]]:
        """The examples that are still to learn, a few at a time. Many steps share a linker, and what it looks up."""
        in_order = examples.select_related("document").order_by("id")
        while many := list(in_order.filter(id__gt=self.last_example)[:EXAMPLES_A_LINKER]):
            link = None
            if asks_for_ids(pipeline.scheme):
                from preannotate.concepts.linking import Linking

                link = Linking(project, pipeline, [example.document for example in many])
            for some in chunked(many, EXAMPLES_A_STEP):
                yield some, link

    def save(self) -> None:
        """Stores a checkpoint, unless another worker has stored one that is as far."""
        own = Learning.objects.filter(project=self.project_id, generation=self.generation)
        behind = own.exclude(checkpoint_example__gte=self.last_example, checkpoint__name=CHECKPOINT)
        self.unsaved = 0
        for previous in behind.values_list("checkpoint", flat=True):
            packed = BytesIO(storage.dump_checkpoint(self.learner))
            if self.layers:
                layer_storage.add_learner(packed, self.layers)
            file = StoredFile.objects.create(project_id=self.project_id, name=CHECKPOINT)
            file.fill(packed)
            if not own.filter(checkpoint=previous).update(checkpoint=file, checkpoint_example=self.last_example):
                file.delete()
            else:
                self.checkpoint_id = file.id
                # The previous one stays, since another worker may be reading it.
                files = StoredFile.objects.filter(project=self.project_id, name__startswith=CHECKPOINTS)
                files.filter(id__lt=previous or file.id).delete()

    def _learn(
        self, link: "Linking | None", example: TrainingExample, doc: PreparedDocument, shown: list[Span]
    ) -> tuple[int, int, int, list[TopicScore], int] | None:
        """Gives the example's `SCORE_COLUMNS` and id, if it has no score yet."""
        score, scheme = None, doc.pipeline.scheme
        try:
            if example.spans is None:
                self.learner.unlearn(doc)
            elif example.labels != []:
                score = self.learner.learn(
                    doc, example.spans, scheme, shown=shown, scratch=example.scratch, again=example.again
                )
            elif not example.again:
                score = Score()
            topic_scores = self._learn_layers(example, doc)
        except Exception as error:
            # Left out from now on, or one document would stop all learning.
            TrainingExample.objects.filter(id=example.id).update(failed=True)
            error.add_note(f"The document {example.document.name} was left out.")
            raise
        self.last_example, self.unsaved = example.id, self.unsaved + len(doc.document.text) + WORK_AN_EXAMPLE
        if score is None or example.final_spans is not None:
            return None
        return (
            score.spans,
            score.learner,
            score.static,
            [*score.labels, *_concept_scores(link, example, doc), *topic_scores],
            example.id,
        )

    def _learn_layers(self, example: TrainingExample, doc: PreparedDocument) -> list[TopicScore]:
        pipeline = doc.pipeline
        if not (self._learns_layers and has_layers(pipeline.scheme)):
            return []
        self.layers = self.layers or LayerLearner()
        if example.spans is None:
            self.layers.unlearn(doc.id)
            return []
        final = doc.document.annotated(pipeline.scheme.resolved(example.annotations))
        static = ruled_layers(pipeline, with_given(pipeline, example.document), doc.static, final.spans)
        return self.layers.learn(final, pipeline.scheme, static, again=example.again)


def _concept_scores(link: "Linking | None", example: TrainingExample, doc: PreparedDocument) -> list[TopicScore]:
    """How the linker does on the document's right spans. It reads no choice that was made in the document."""
    scheme = doc.pipeline.scheme
    if not link or not (final := scheme.resolved_spans(example.spans or ())):
        return []
    spans = link(example.document, doc.static, tuple(one.key_only() for one in final))
    return scored("concepts", Annotations(spans), Annotations(spans), Annotations(final), scheme)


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


def keep_trainers() -> None:
    """For a worker that is about to end, so that the next one need not go over the same examples."""
    with _lock:
        for trainer in _trainers.values():
            is_on = Learning.objects.filter(generation=trainer.generation, mode=Mode.ON)
            if trainer.unsaved >= WORK_WORTH_KEEPING and is_on.exists():
                trainer.save()


activity.last_tasks.append(keep_trainers)


def _is_not_the_frozen_one(trainer: ProjectTrainer, learning: Learning) -> bool:
    """Workers that trained at different times had different dictionaries. All of them must use the saved learner."""
    return learning.mode == Mode.FROZEN and trainer.checkpoint_id != learning.checkpoint_id


def _is_far_behind(trainer: ProjectTrainer, learning: Learning) -> bool:
    missed = TrainingExample.objects.filter(
        project=learning.project_id, id__range=(trainer.last_example + 1, learning.checkpoint_example)
    )
    return trainer.last_example < learning.checkpoint_example and missed.count() > FAR_BEHIND
