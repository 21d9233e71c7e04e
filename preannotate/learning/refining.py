"""The learner's turn in pre-annotation."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import DatabaseError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.models import Project, StoredDocument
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
        if learning.mode != Mode.OFF and Lesson.objects.filter(project=project).exists():
            return _learned(project, learning, pipeline, stored, static)
    return static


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

    refined: Suggested = []
    while len(refined) < len(stored):
        with student_of(learning) as student:
            if student.study(project, pipeline, TURN_SECONDS):
                some = list(zip(stored, static, strict=True))[len(refined) : len(refined) + _A_TURN]
                # Imported gold freezes nothing, and no document may get suggestions learned from itself.
                known = Q(gold__isnull=False) | Exists(Lesson.objects.filter(document=OuterRef("pk")))
                documents = StoredDocument.objects.filter(known, id__in=[one.id for one, _ in some])
                taught, scheme = set(documents.values_list("id", flat=True)), pipeline.scheme
                refined += [
                    own
                    if one.id in taught
                    else scheme.resolved(student.learner.suggest(case_of(pipeline, one, own), scheme))
                    for one, own in some
                ]
    return refined
