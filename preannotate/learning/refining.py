"""The learner's turn in pre-annotation."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import DatabaseError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.models import Project, State, StoredDocument, Worksheet
from preannotate.learning.cases import Suggested, case_of, with_answers
from preannotate.learning.lessons import collect
from preannotate.models.learning import Learning, Lesson, Mode
from preannotate.pipeline import Pipeline

logger = logging.getLogger(__name__)

TURN_SECONDS = 1.5  # for which one job keeps the learner to itself
_A_TURN = 50  # documents


def refine(project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument], static: Suggested) -> Suggested:
    """The documents' suggestions. If the learner fails, they are the static ones, and the lead sees why."""
    static = with_answers(project, pipeline, stored, static)
    with noting_errors(project):
        learning = collect(project)
        if learning.mode != Mode.OFF and has_lessons(project):
            return _learned(project, learning, pipeline, stored, static)
    return static


def has_lessons(project: Project) -> bool:
    return Lesson.objects.filter(project=project).exists()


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
    from preannotate.learning.student import student_of

    refined, untaught = list(static), _untaught(stored, range(len(stored)))
    while untaught:
        with student_of(learning) as student:
            if student.study(project, pipeline, TURN_SECONDS):
                some, untaught = untaught[:_A_TURN], untaught[_A_TURN:]
                for at in _untaught(stored, some):  # again, since it may just have studied one of them
                    case = case_of(pipeline, stored[at], static[at])
                    refined[at] = pipeline.scheme.resolved(student.learner.suggest(case, pipeline.scheme))
    return refined


def _untaught(stored: Sequence[StoredDocument], places: Sequence[int]) -> list[int]:
    """Imported gold and annotations freeze nothing, and no document may get suggestions learned from itself."""
    lessons = Lesson.objects.filter(document=OuterRef("pk"))
    work = Worksheet.objects.filter(document=OuterRef("pk"), state=State.FINISHED)
    asked = StoredDocument.objects.filter(id__in=[stored[at].id for at in places])
    taught = set(asked.filter(Q(gold__isnull=False) | Exists(lessons) | Exists(work)).values_list("id", flat=True))
    return [at for at in places if stored[at].id not in taught]
