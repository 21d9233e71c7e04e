"""Starts a review, chooses its documents, and ends it."""

import random
from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotator import history
from annotator.db.bulk import insert_rows
from annotator.errors import InputError
from annotator.models import Batch, Gold, Job, Project, User, Worksheet
from annotator.models.gold import REVISION_HASH
from annotator.queries.assignable import check_present
from annotator.queries.finding import numbered_batches, yet_to_label
from annotator.queries.windows import rows_in
from curation.doubts.ordering import most_doubtful_first
from curation.doubts.searching import keep_fresh
from curation.history import ReviewEnded, ReviewStarted
from curation.models import Review, ReviewItem

MOST_DOCUMENTS = 5000  # in one review, since its page lists them all. The next one goes on from there


def start_review(
    project: Project,
    lead: User,
    *,
    of: User | None = None,
    reviewer: User | None = None,
    order: str = Review.Order.ALL,
    share: float = 10,
    batches: Sequence[int] = (),
) -> Review:
    """A review of one person's work, or of the gold. The lead is the reviewer unless someone else is named."""
    review = Review(project=project, reviewer=reviewer or lead, annotator=of, order=order, batches=list(batches))
    review.share = share if order == Review.Order.RANDOM else None
    if of == review.reviewer:
        raise InputError("Nobody reviews their own work. Choose another reviewer.", field="reviewer")
    if not (candidates := _candidates(review)):
        what = f"finished work of {of}" if of else "settled gold"
        raise InputError(f"There is no {what} there that is yet to be reviewed, and that {review.reviewer} may see.")
    review.search = keep_fresh(project, of) if order == Review.Order.DOUBTFUL else None
    with transaction.atomic():
        project.lock()
        check_present(project, [reviewer] if reviewer else [], field="reviewer")
        review.save()
        history.record(project, ReviewStarted(of.username if of else "", review.reviewer.username, order))
        if not (review.search and review.search.is_active):
            _draw(review, candidates)
    return review


def waits_for(review: Review) -> Job | None:
    """The search for doubts, while it runs. After that, the first call chooses the review's documents."""
    if review.drawn_from is not None:
        return None
    if review.search and review.search.is_active:
        return review.search
    candidates = _candidates(review)
    with transaction.atomic():
        review.project.lock()
        if Review.objects.filter(id=review.id, drawn_from=None).exists():
            _draw(review, candidates)
    review.refresh_from_db(fields=["drawn_from"])
    return None


@transaction.atomic
def end_review(review: Review) -> None:
    """Drops the documents that have no verdict yet. The verdicts and the corrections stay."""
    project = review.project
    project.lock()
    dropped, _ = review.items.filter(verdict="", follows=None).delete()
    is_empty = not review.items.exists()
    if dropped or is_empty:
        history.record(project, ReviewEnded(review.annotator.username if review.annotator else ""))
    if is_empty:
        review.delete()


def after_moving(project: Project, resized: list[Batch], counts: Counter[tuple[int, int]], **signal: Any) -> None:
    """What a sample was drawn from is counted by batch, so it follows the documents that change their batch."""
    before = {batch.id: batch.size for batch in resized}
    for (source, _), moved in counts.items():
        before[source] += moved
    samples = list(project.reviews.filter(order=Review.Order.RANDOM))
    for review in samples:
        drawn = Counter(review.drawn_from)
        for (source, target), moved in counts.items():
            share = round(review.drawn_from.get(str(source), 0) * moved / before[source])
            drawn.update({str(source): -share, str(target): share})
        review.drawn_from = dict(+drawn)
    Review.objects.bulk_update(samples, ["drawn_from"])


def _candidates(review: Review) -> dict[int, int]:
    """The batch of each document that the review could take, in the documents' order.

    What has been reviewed as it stands is left out. A random sample of the gold is of all of it, to tell what is left.
    """
    project, reviewed = review.project, ReviewItem.objects.reviewed().filter(review__annotator=review.annotator)
    reviewed = reviewed.filter(document=OuterRef("document"))
    batches = numbered_batches(project, review.batches)
    if review.annotator:
        work = Worksheet.objects.final().filter(user=review.annotator)
        rows = work.annotate(hash=REVISION_HASH).exclude(Exists(reviewed.filter(work_hash=OuterRef("hash"))))
    else:
        rows = Gold.objects.settled() | Gold.objects.filter(made_from=None, reopened="")  # type: ignore[assignment]
        rows = rows if review.order == Review.Order.RANDOM else rows.exclude(Exists(reviewed))
    rows = rows.exclude(document__in=yet_to_label(project, review.reviewer))
    found = rows_in(batches, rows, "document__batch__number", "document__position", "document", "document__batch")
    return {pk: batch for *_, pk, batch in sorted(row[1:] for row in found)}


def _draw(review: Review, candidates: dict[int, int]) -> None:
    documents = list(candidates)
    if review.share:  # in random order, so that a review that is cut short is a random sample too
        documents = random.sample(documents, min(MOST_DOCUMENTS, ceil(len(documents) * review.share / 100)))
    elif review.order == Review.Order.DOUBTFUL:
        documents = most_doubtful_first(review.project, review.annotator, documents)
    insert_rows(ReviewItem, ["document"], [(pk,) for pk in documents[:MOST_DOCUMENTS]], review=review)
    review.drawn_from = {str(batch): count for batch, count in Counter(candidates.values()).items()}
    review.save(update_fields=["drawn_from"])
