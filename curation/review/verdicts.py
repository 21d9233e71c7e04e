"""Stores what a reviewer says of a document, and takes it back."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.actions import rounds
from annotator.errors import InputError
from annotator.models import Project, Worksheet
from annotator.models.gold import REVISION_HASH
from annotator.text import Annotations
from annotator.text.annotations import NOTHING
from annotator.text.edits import Edit
from curation.corrections import accepting
from curation.corrections.correcting import correct
from curation.corrections.reading import paged
from curation.models import Correction, Review, ReviewItem, Verdict
from curation.review.differences import differences
from curation.review.reviewed_gold import reviewed_gold, store_reviewed_gold

ACCEPT, SEND_BACK, SKIP, TAKE_BACK = "accept", "send back", "skip", "take back"


@transaction.atomic
def decide(item: ReviewItem, *, verdict: str, note: str = "", edits: Sequence[Edit] = ()) -> ReviewItem:
    """Gives the verdict in the place of any earlier one, after making the edits to the gold.

    Accepting a document whose gold differs from what was reviewed counts as correcting it.
    """
    review = item.review
    review.project.lock()
    item.refresh_from_db()
    note_what_was_found(item)
    if edits:
        store_reviewed_gold(review, item.document_id)
        correct(review.project, review.reviewer, {item.document_id: edits}, kind=Correction.Kind.REVIEW)
    _take_back(item)
    if verdict == ACCEPT:
        store_reviewed_gold(review, item.document_id)
        item.verdict, item.origin_before = Verdict.ACCEPTED, accepting.accept(review.project, item.document_id)
    elif verdict == SEND_BACK:
        _send_back(item, note)
    elif verdict == SKIP:
        item.verdict = Verdict.SKIPPED
    item.note, item.decided_at = (note, timezone.now()) if item.verdict else ("", None)
    recount(item)
    return item


def can_send_back(review: Review) -> bool:
    """Not the gold, nor work under a name with which nobody signs in."""
    return review.project.memberships.able().filter(user=review.annotator_id).exists()


def note_what_was_found(item: ReviewItem) -> None:
    """Call it before the reviewer changes anything. It refuses an item that a later one has replaced."""
    if is_replaced(item):
        raise InputError(_("This work has been done again since. Review the new version."))
    if item.found is None:
        item.found = _gold(item).bare()
        item.save(update_fields=["found"])


def is_replaced(item: ReviewItem) -> bool:
    return item.verdict == Verdict.SENT_BACK and ReviewItem.objects.due().filter(follows=item).exists()


def recount(item: ReviewItem) -> None:
    """Saves the item with what the gold now makes of it."""
    scheme, gold, found = item.review.project.scheme, _gold(item), item.found or NOTHING
    work, item.work_hash = _work(item).values_list("annotations", REVISION_HASH).first() or (found, None)
    edits = tuple(differences(scheme, work, gold))
    if item.verdict == Verdict.SENT_BACK:  # the gold was not accepted, so what colleagues made of it is no correction
        earlier = differences(scheme, work, found)
        edits = tuple(edit for edit in edits if edit not in earlier)
    item.is_seen &= edits == item.edits
    item.edits, item.changes, item.size = edits, len(edits), len(work.all)
    if item.verdict in (Verdict.ACCEPTED, Verdict.CORRECTED):
        item.verdict = Verdict.CORRECTED if edits else Verdict.ACCEPTED
    # What was sent back had an error at least. How many, its later version shows.
    item.errors = max(len(differences(scheme, found, gold)), item.verdict == Verdict.SENT_BACK)
    item.save()
    first = item
    while first.follows:
        first = first.follows
    if first != item:
        first.errors = max(1, len(differences(scheme, first.found or NOTHING, gold)))
        first.save(update_fields=["errors"])


def after_correction(project: Project, correction: Correction, documents: Collection[int], **signal: Any) -> None:
    """A review's correction that is undone, or brought back, counts no longer, or again."""
    first = correction.original
    if first == correction or first.kind != Correction.Kind.REVIEW:
        return
    for page in paged(documents):
        items = ReviewItem.objects.of(project).reviewed().filter(document__in=page, review__reviewer=first.user_id)
        for item in {one.document_id: one for one in items.order_by("decided_at")}.values():
            if not is_replaced(item):
                recount(item)


def _gold(item: ReviewItem) -> Annotations:
    held = reviewed_gold(item.review, [item.document_id]).get(item.document_id)
    return item.review.project.scheme.resolved(held.annotations) if held else NOTHING


def _work(item: ReviewItem) -> Any:
    return Worksheet.objects.final().filter(document=item.document_id, user=item.review.annotator_id)


def _send_back(item: ReviewItem, note: str) -> None:
    if not can_send_back(item.review) or not (work := _work(item).first()):
        raise InputError(_("There is nobody to send this back to."))
    if not note.strip():
        raise InputError(_("Say what to look at again."), field="note")
    number, item.began_round = rounds.send_back(item.review.project, work)
    item.verdict = Verdict.SENT_BACK
    ReviewItem.objects.create(review=item.review, document_id=item.document_id, follows=item, least_round=number)


def _take_back(item: ReviewItem) -> None:
    project = item.review.project
    accepting.take_back(project, item.document_id, item.origin_before)
    if again := ReviewItem.objects.filter(follows=item).first():
        if item.began_round and (work := _work(item).first()):
            rounds.call_off(project, work)
        again.delete()
    item.verdict, item.origin_before, item.began_round, item.is_seen = "", "", False, False
