"""A project's learner in this process: loaded from its checkpoint, and brought up to date from its lessons."""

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
from preannotate.learner.case import Case
from preannotate.learner.learner import Learner
from preannotate.learning.cases import lesson_cases
from preannotate.learning.lessons import MOST_AT_ONCE
from preannotate.models.learning import CHECKPOINT, CHECKPOINTS, Learning, Lesson, Mode
from preannotate.pipeline import Pipeline

# In characters, where a lesson counts for some more. It is a few seconds' work for a worker that starts cold.
WORK_A_CHECKPOINT, WORK_A_LESSON = 600_000, 500
FAR_BEHIND = 300  # lessons, beyond which loading the checkpoint is quicker than going over them
MOST_STUDENTS = 3

_students: dict[UUID, "Student"] = {}
_lock = threading.RLock()


class Student:
    def __init__(self, learning: Learning) -> None:
        self.project_id, self.generation = learning.project_id, learning.generation
        self.learner, self.lesson, self._unsaved = Learner(), 0, 0
        self.checkpoint_id = learning.checkpoint_id
        if learning.checkpoint and not learning.has_old_checkpoint:
            self.learner, self.lesson = storage.load(b"".join(learning.checkpoint.read())), learning.checkpoint_lesson

    def study(self, project: Project, pipeline: Pipeline, seconds: float) -> bool:
        """Learns the next lessons for about that long. Says whether that was all of them."""
        until, lessons = time.monotonic() + seconds, Lesson.objects.filter(project=project, failed=False)
        skipped = lessons.filter(id__gt=self.lesson).order_by("-id").values_list("id", flat=True)[2 * MOST_AT_ONCE :]
        self.lesson = skipped.first() or self.lesson
        while some := list(lessons.filter(id__gt=self.lesson).select_related("document").order_by("id")[:20]):
            cases = lesson_cases(project, pipeline, some)
            scores = [self._learn(lesson, *case, pipeline.scheme) for lesson, case in zip(some, cases, strict=True)]
            if new := [score for score in scores if score]:
                with transaction.atomic():
                    update_rows(Lesson, ["final_spans", "learner_actions", "static_actions"], new)
            if self._unsaved >= WORK_A_CHECKPOINT:
                self.save()
            if time.monotonic() > until:
                return not lessons.filter(id__gt=self.lesson).exists()
        return True

    def save(self) -> None:
        own = Learning.objects.filter(project=self.project_id, generation=self.generation)
        behind = own.exclude(checkpoint_lesson__gte=self.lesson, checkpoint__name=CHECKPOINT)
        self._unsaved = 0
        for previous in behind.values_list("checkpoint", flat=True):
            packed = storage.dump(self.learner)
            file = StoredFile.objects.create(project_id=self.project_id, name=CHECKPOINT)
            file.fill(BytesIO(packed))
            if not own.filter(checkpoint=previous).update(checkpoint=file, checkpoint_lesson=self.lesson):
                file.delete()
            else:
                self.checkpoint_id = file.id
                # The previous one stays, since another worker may be reading it.
                files = StoredFile.objects.filter(project=self.project_id, name__startswith=CHECKPOINTS)
                files.filter(id__lt=previous or file.id).delete()

    def _learn(self, lesson: Lesson, case: Case, shown: list[Span], scheme: Scheme) -> tuple[int, int, int, int] | None:
        """Gives the lesson's score and id, if it has none yet."""
        score = None
        try:
            if lesson.spans is None:
                self.learner.unlearn(case)
            else:
                score = self.learner.learn(
                    case, lesson.spans, scheme, shown=shown, scratch=lesson.scratch, again=lesson.again
                )
        except Exception as error:
            # Left out from now on, or one document would stop all learning.
            Lesson.objects.filter(id=lesson.id).update(failed=True)
            error.add_note(f"The document {lesson.document.name} was left out.")
            raise
        self.lesson, self._unsaved = lesson.id, self._unsaved + len(case.document.text) + WORK_A_LESSON
        return (score.spans, score.learner, score.static, lesson.id) if score and lesson.final_spans is None else None


@contextmanager
def student_of(learning: Learning) -> Iterator[Student]:
    """One thread at a time. After an error the learner may be half changed, so it is not kept."""
    with _lock:
        student = _students.pop(learning.generation, None)
        if student is None or _is_far_behind(student, learning) or _is_not_the_frozen_one(student, learning):
            student = Student(learning)
        yield student
        _students[learning.generation] = student
        for generation in list(_students)[:-MOST_STUDENTS]:
            del _students[generation]


def _is_not_the_frozen_one(student: Student, learning: Learning) -> bool:
    """Workers that studied at different times had different dictionaries. All of them must use the saved learner."""
    return learning.mode == Mode.FROZEN and student.checkpoint_id != learning.checkpoint_id


def _is_far_behind(student: Student, learning: Learning) -> bool:
    missed = Lesson.objects.filter(
        project=learning.project_id, id__range=(student.lesson + 1, learning.checkpoint_lesson)
    )
    return student.lesson < learning.checkpoint_lesson and missed.count() > FAR_BEHIND
