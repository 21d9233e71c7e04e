"""Goes through batches a few thousand documents at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from annotator.db.paging import in_pages
from annotator.models import Batch, Gold, StoredDocument
from annotator.queries.finding import grouped

DOCUMENTS_A_READ = 2000


def windows(batches: Iterable[Batch]) -> Iterator[Q]:
    """Filters that each select a few thousand documents, or their worksheets, in order."""
    for group in grouped(batches, DOCUMENTS_A_READ):
        if group[0].size <= DOCUMENTS_A_READ:
            yield Q(batch__in=group)
            continue
        for start in range(0, group[0].size, DOCUMENTS_A_READ):
            yield Q(batch=group[0], position__gt=start, position__lte=start + DOCUMENTS_A_READ)


def rows_in(
    batches: Iterable[Batch], rows: QuerySet[Any], *fields: str, size: int = DOCUMENTS_A_READ
) -> Iterator[tuple[Any, ...]]:
    """Those of these documents, worksheets or gold that are in the batches, as (pk, *fields).

    `in_pages` alone is quadratic on a whole project: for each page, the database would go through all its batches.
    """
    for window in windows(batches):
        own = Q(document__in=StoredDocument.objects.filter(window)) if rows.model is Gold else window
        for page in in_pages(rows.filter(own), *fields, size=size):
            yield from page
