"""Undoes a correction whole. The undo is a correction too, and undoing that brings the first one back."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple
from uuid import uuid4

import msgspec
from django.db import transaction

from annotator import history, jobs, wording
from annotator.errors import InputError
from annotator.history.actor import Actor, current_actor
from annotator.models import Job, Priority, User
from annotator.progress import ProgressCallback, no_progress
from annotator.text import Annotations
from annotator.text.edits import Edit, EditConflict, apply_edits
from curation.corrections import writing
from curation.corrections.correcting import AT_ONCE
from curation.corrections.laying import edits_between, interfere, inverse, laid_on
from curation.corrections.log import standing_edits
from curation.corrections.reading import held_gold, paged
from curation.corrections.writing import Outcome
from curation.history import LargeCorrectionStarted
from curation.models import Correction, GoldStep

JOB = "undo-correction"


class Obstacle(NamedTuple):
    """A later correction that changed the same annotations of a document, or took their room."""

    document: int
    correction: int


class Blocked(InputError):
    def __init__(self, obstacles: list[Obstacle]) -> None:
        numbers = sorted({one.correction for one in obstacles})
        later = f"correction{'s' * (len(numbers) > 1)} {wording.listed(map(str, numbers))}"
        where = wording.some(len({one.document for one in obstacles}), "document")
        advice = "Undo that first, or undo this one and keep the later changes."
        super().__init__(f"The same places were changed again by {later}, in {where}. {advice}")
        self.obstacles = obstacles


def obstacles(correction: Correction) -> list[Obstacle]:
    """The later changes that stand in the way of undoing it."""
    return [one for page in paged(_documents(correction)) for one in _in_the_way(correction, page)]


def undo(
    correction: Correction,
    user: User,
    *,
    keep_later: bool = False,
    token: str = "",
    progress: ProgressCallback = no_progress,
) -> Correction:
    """Returns the undo. With `keep_later`, what stands in the way stays as it is, and the rest is undone.

    Undoing it twice is undoing it once.
    """
    project, undone = correction.project, Correction.objects.filter(undoes=correction)
    if known := undone.first():
        return known
    if not keep_later and (found := obstacles(correction)):
        raise Blocked(found)
    own = Correction(project=project, user=user, kind=Correction.Kind.UNDO, token=token or uuid4().hex)
    own.undoes, own.stands = correction, not correction.stands

    def plan(page: list[int]) -> dict[int, Outcome]:
        in_the_way = _in_the_way(correction, page)
        if in_the_way and not keep_later:
            raise Blocked(in_the_way)
        return _taken_back(correction, page, {one.document for one in in_the_way})

    def last_check() -> None:
        if undone.exists():
            raise InputError("Someone else has undone this correction just now.")
        Correction.objects.filter(id=correction.id).update(stands=False)

    return writing.write(own, _documents(correction), plan, progress, last_check)


def submit(correction: Correction, user: User, *, keep_later: bool = False) -> Correction | Job:
    """As `undo`, but a large one is left to a job, whose result has the undo's id as `correction`."""
    if correction.documents <= AT_ONCE or hasattr(correction, "undone_by"):
        return undo(correction, user, keep_later=keep_later)
    if not keep_later and (found := obstacles(correction)):
        raise Blocked(found)
    actor = msgspec.to_builtins(current_actor())
    payload = {"correction": correction.id, "user": user.id, "keep_later": keep_later, "actor": actor}
    with transaction.atomic():
        history.record(correction.project, LargeCorrectionStarted(correction.documents))
        return jobs.enqueue(JOB, correction.project, payload, key=str(correction.id), priority=Priority.WAITED_FOR)


def run_job(job: Job, progress: jobs.Progress) -> dict[str, int]:
    correction, user = Correction.objects.get(id=job.payload["correction"]), User.objects.get(id=job.payload["user"])
    with history.acting(msgspec.convert(job.payload["actor"], Actor)):
        made = undo(correction, user, keep_later=job.payload["keep_later"], progress=progress)
    return {"correction": made.id, "documents": made.documents, "edits": made.edits}


def _documents(correction: Correction) -> list[int]:
    return list(correction.steps.values_list("document", flat=True))


def _edits_of(correction: Correction, documents: Collection[int]) -> dict[int, tuple[Edit, ...]]:
    return dict(GoldStep.objects.filter(document__in=documents, correction=correction).values_list("document", "edits"))


def _in_the_way(correction: Correction, documents: list[int]) -> list[Obstacle]:
    later = GoldStep.objects.filter(document__in=documents, correction__gt=correction.id, correction__stands=True)
    by_document = defaultdict(list)
    for document, other, edits in later.order_by("id").values_list("document", "correction", "edits"):
        by_document[document].append((other, edits))
    own, scheme = _edits_of(correction, by_document), correction.project.scheme
    return [
        Obstacle(document, other)
        for document, others in by_document.items()
        for other, edits in others
        if interfere(scheme, own[document], edits)
    ]


def _taken_back(correction: Correction, documents: list[int], contested: set[int]) -> dict[int, Outcome]:
    project, scheme = correction.project, correction.project.scheme
    own, others = _edits_of(correction, documents), standing_edits(documents, without=correction.id)
    again = {} if correction.stands else _edits_of(correction.original, documents)
    rebuilds = GoldStep.objects.filter(document__in=documents, correction=None, at__gte=correction.at)
    rebuilt = set(rebuilds.values_list("document", flat=True))
    outcomes = {}
    for pk, held in held_gold(project, documents).items():
        if not correction.stands:
            result = held.annotations if pk in contested else laid_on(scheme, held.annotations, [again[pk]])
        elif pk in rebuilt or pk in contested or not others[pk]:
            result = laid_on(scheme, held.as_made, others[pk])
        else:
            try:
                result = apply_edits(held.annotations, inverse(own[pk]))
            except EditConflict:
                result = laid_on(scheme, held.as_made, others[pk])
        edits = _as_edits(inverse(own[pk]), held.annotations, result)
        outcomes[pk] = Outcome.of(held, edits, result, is_corrected=bool(others[pk]) or not correction.stands)
    return outcomes


def _as_edits(likely: list[Edit], before: Annotations, after: Annotations) -> list[Edit]:
    """The likely edits if they lead there, since they tell a resized span from a removed and an added one."""
    with suppress(EditConflict):
        if apply_edits(before, likely) == after:
            return likely
    return edits_between(before, after)
