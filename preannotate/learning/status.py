"""How the learner is doing, for the pages and the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import compress

from django.utils import timezone

from annotator.models import Job, Project
from preannotate.layers import has_layers
from preannotate.learner.scores import LATEST, Score, curve, standing
from preannotate.learning.examples import learning_of
from preannotate.learning.hooks import LEARN, REPLAY
from preannotate.learning.label_status import LabelStatus, label_statuses
from preannotate.learning.learned import Learned, learned_so_far
from preannotate.models.learning import Mode

ERRORS_SHOWN = timedelta(days=7)
SPANS_A_POINT = 100  # fewer would draw noise


@dataclass
class Status:
    """`curve` has all the work in stretches. No score includes the documents that it has `chosen` itself."""

    mode: str
    documents: int
    chosen: int
    in_use: bool
    paused: bool
    busy: bool
    latest: Score
    curve: Sequence[Score]
    labels: Sequence[LabelStatus]
    has_layers: bool  # whether the scheme has attributes, relations or categories
    layers: bool  # and whether they are to be learned
    error: str
    error_at: datetime | None

    @property
    def labels_documents(self) -> int:
        """How many the figures of the `labels` are from."""
        return min(self.documents - self.chosen, LATEST)


def status_of(project: Project, learned: Learned | None = None) -> Status:
    learning, (_, scores, is_fair) = learning_of(project), learned or learned_so_far(project)
    fair = list(compress(scores, is_fair))
    as_work = [score if own else Score(scratch=score.scratch) for score, own in zip(scores, is_fair, strict=True)]
    leads, jobs = standing(scores[-LATEST:]).learner_leads, project.jobs.filter(kind=LEARN)
    errors = [*jobs.exclude(error="").values_list("due_at", "error"), (learning.error_at, learning.error)]
    recent = [(at, error) for at, error in errors if error and at and timezone.now() - at < ERRORS_SHOWN]
    error_at, error = max(recent, default=(None, ""))
    in_use = learning.mode != Mode.OFF and not learning.is_paused and bool(scores) and leads
    labels = label_statuses(learning, in_use)
    return Status(
        mode=learning.mode,
        documents=len(scores),
        chosen=len(scores) - len(fair),
        in_use=in_use and (bool(project.scheme.span_labels) or any(one.in_use for one in labels)),
        paused=learning.is_paused,
        busy=learning.mode == Mode.ON and jobs.active().exists(),
        latest=standing(fair[-LATEST:]),
        curve=curve(as_work, max(1, min(20, sum(score.spans for score in fair) // SPANS_A_POINT))),
        labels=labels,
        has_layers=has_layers(project.scheme),
        layers=learning.layers,
        error=error,
        error_at=error_at,
    )


def latest_replay(project: Project) -> Job | None:
    return project.jobs.filter(kind=REPLAY).order_by("id").last()
