"""Applies a person's edits to the gold of one document or of many, checked as a save is."""

from collections.abc import Mapping, Sequence
from typing import Any, cast
from uuid import uuid4

import msgspec
from django.db import transaction
from django.db.models.functions import Length

from annotator import history, jobs
from annotator.actions.saving import translated
from annotator.errors import InputError
from annotator.history.actor import Actor, current_actor
from annotator.models import Job, Priority, Project, StoredDocument, User
from annotator.progress import ProgressCallback, no_progress
from annotator.queries.finding import yet_to_label
from annotator.text.edits import Edit, EditConflict
from annotator.text.save_checks import Draft
from curation.corrections import writing
from curation.corrections.reading import HeldGold, held_gold
from curation.corrections.writing import Outcome
from curation.gold.rules import reasons
from curation.history import LargeCorrectionStarted
from curation.models import Correction

JOB = "correct-gold"
AT_ONCE = 200  # documents that a request corrects itself
MOST_DOCUMENTS, MOST_EDITS = 50_000, 200_000  # of one correction, since it is written in one transaction
EditsByDocument = Mapping[int, Sequence[Edit]]


class Refused(InputError):
    """One document cannot take its edits, so no document gets any. If `stale`, its gold is not what they expect."""

    def __init__(self, cause: str, document: int, name: str = "", *, stale: bool = False) -> None:
        super().__init__(cause, place=f"Document {name or document}")
        self.document, self.stale = document, stale


class _Order(msgspec.Struct):
    """A job's payload."""

    actor: Actor
    user: int
    edits: dict[int, list[Edit[Any]]]
    kind: str
    sentence: str
    token: str


def correct(
    project: Project,
    user: User,
    edits: EditsByDocument,
    *,
    kind: str = Correction.Kind.EDIT,
    sentence: str = "",
    token: str = "",
    progress: ProgressCallback = no_progress,
) -> Correction:
    """Makes one correction, all or nothing. A document's edits are one gesture, and gain any derived edits.

    `sentence` says what was done, without the subject. With the `token` of an earlier correction, it returns that one.
    """
    edits = _within_limits(edits)
    correction = Correction(project=project, user=user, kind=kind, sentence=sentence, token=token or uuid4().hex)

    def plan(page: list[int]) -> dict[int, Outcome]:
        return _outcomes(project, user, {pk: edits[pk] for pk in page})

    return writing.write(correction, edits, plan, progress)


def submit(
    project: Project, user: User, edits: EditsByDocument, *, kind: str, sentence: str = "", token: str = ""
) -> Correction | Job:
    """As `correct`, but a large one is left to a job, whose result has the `correction`'s id."""
    edits = _within_limits(edits)
    make = correct if len(edits) <= AT_ONCE else start
    return make(project, user, edits, kind=kind, sentence=sentence, token=token)


def start(
    project: Project, user: User, edits: EditsByDocument, *, kind: str, sentence: str = "", token: str = ""
) -> Job:
    token = token or uuid4().hex
    order = _Order(current_actor(), user.id, {pk: list(own) for pk, own in edits.items()}, kind, sentence, token)
    payload = msgspec.json.decode(msgspec.json.encode(order))
    with transaction.atomic():
        history.record(project, LargeCorrectionStarted(len(edits)))
        return jobs.enqueue(JOB, project, payload, key=f"{project.id} {token}", priority=Priority.WAITED_FOR)


def run_job(job: Job, progress: jobs.Progress) -> dict[str, int]:
    assert job.project is not None
    order = msgspec.convert(job.payload, _Order, str_keys=True)
    told = {"kind": order.kind, "sentence": order.sentence, "token": order.token}
    with history.acting(order.actor):
        made = correct(job.project, User.objects.get(id=order.user), order.edits, progress=progress, **told)
    return {"correction": made.id, "documents": made.documents, "edits": made.edits}


def check_size(documents: int, edits: int, advice: str) -> None:
    if documents > MOST_DOCUMENTS or edits > MOST_EDITS:
        limits = f"{MOST_EDITS:,} changes in {MOST_DOCUMENTS:,} documents"
        raise InputError(f"One correction can make {limits} at most. {advice}")


def _within_limits(edits: EditsByDocument) -> EditsByDocument:
    edits = {pk: own for pk, own in edits.items() if own}
    if not edits:
        raise InputError("There is nothing to change.")
    check_size(len(edits), sum(map(len, edits.values())), "Make it a few batches at a time.")
    return edits


def _outcomes(project: Project, user: User, edits: EditsByDocument) -> dict[int, Outcome]:
    documents = StoredDocument.objects.of(project).filter(id__in=list(edits))
    known = {pk: (name, length) for pk, name, length in documents.values_list("id", "name", Length("text"))}
    withheld = set(yet_to_label(project, user).filter(document__in=list(known)))
    held, outcomes = held_gold(project, known), {}
    for pk, own in edits.items():
        name, length = known.get(pk, ("", 0))
        try:
            if pk not in known:
                raise InputError("it is not in this project, or its batch was deleted")
            if pk in withheld:
                raise InputError("it is yours to label, so finish it before you correct its gold")
            if pk not in held:
                raise InputError("it has neither gold nor finished work to correct")
            outcomes[pk] = _applied(project, held[pk], length, own)
        except EditConflict as conflict:
            raise Refused(f"its gold is not as you saw it: {conflict}", pk, name, stale=True) from None
        except InputError as error:
            raise Refused(translated(error), pk, name) from None
    return outcomes


def _applied(project: Project, held: HeldGold, text_length: int, edits: Sequence[Edit]) -> Outcome:
    draft, as_made = Draft(project.scheme, text_length, held.as_made, held.annotations), held.as_made.all
    checked = [_with_reason(edit, as_made) for edit in draft.checked(edits)]
    draft.apply(checked)
    return Outcome.of(held, checked, draft.annotations)


def _with_reason(edit: Edit, as_made: Sequence[Any]) -> Edit:
    """What goes back to how it was made keeps its first reason."""
    if edit.after is None or edit.after in as_made:
        return edit
    after = reasons.because(cast(Any, edit.after).bare(), reasons.CORRECTED, "added or changed in the gold")
    return Edit(edit.before, after, derived=edit.derived)
