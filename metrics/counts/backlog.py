"""What a reader of figures does about work that has not been counted yet.

It counts an ordinary team's blocks itself, so that a save shows at once. A block that would take more than a second or
two is the worker's alone: every two people on a document are compared, so 100 people cost 5,000 times what two do.
"""

import time
from functools import cache
from typing import NamedTuple

from django.db.models import Count, Sum
from django.db.models.functions import Length

from annotator.models import Job, Project, State, Worksheet
from annotator.text.layers import layers_of
from metrics.counts import marking, recounting
from metrics.models import Thresholds
from metrics.models.counts import BLOCK_SIZE, ONLY_GOLD, Uncounted
from metrics.waiting import hurried

# A document costs its number of worksheets times their size in bytes, for each layer. The limit is about 1.5 s.
MOST_COST = 50_000_000
EMPTY_SHEET_COST = 50
SHARE_TO_COPY = 0.05  # of its cost, for a document that is only written back with its block


class Backlog(NamedTuple):
    """What is left to count once a reader has done what it could."""

    job: Job | None = None  # that will count the rest; none if nothing is left
    blocks: int = 0  # whose stored counts are missing or no longer fit the project, so that no figure can be given
    documents: int = 0  # that were saved since their counts were stored, in the other blocks


def count_what_is_quick(project: Project, seconds: float, *, with_gold: bool) -> Backlog:
    """Counts the cheap blocks for up to so many seconds, and hurries the job for the rest.

    Only a reader who scores people against the gold has to wait for new gold to be counted.
    """
    deadline, blocks, documents = time.monotonic() + seconds, 0, 0
    by_sentence = cache(lambda: Thresholds.of(project).by_sentence)  # mostly nothing is due
    for batch, part, outdated in recounting.due_blocks(project, with_gold=with_gold):
        if time.monotonic() > deadline:
            blocks += 1
            continue
        marked = set(Uncounted.objects.filter(batch=batch, part=part).values_list("position", flat=True))
        whole = outdated or None in marked
        if _cost(batch, part, None if whole else marked, by_sentence()) * len(layers_of(project.scheme)) <= MOST_COST:
            recounting.recount(batch, part)
        elif whole or (with_gold and ONLY_GOLD in marked):
            blocks += 1
        else:
            documents += len(marked - {ONLY_GOLD})
    return Backlog(hurried(marking.queue(project)), blocks, documents) if blocks or documents else Backlog()


def _cost(batch: int, part: int, marked: set[int | None] | None, by_sentence: bool) -> float:
    first = part * BLOCK_SIZE + 1
    sheets = Worksheet.objects.filter(
        batch=batch, position__range=(first, first + BLOCK_SIZE - 1), state=State.FINISHED
    )
    besides = Length("document__text") + EMPTY_SHEET_COST if by_sentence else EMPTY_SHEET_COST  # a row a sentence
    documents = sheets.values_list("position").annotate(Count("id"), size=Sum(Length("annotations") + besides))
    return sum(n * size * (1 if marked is None or place in marked else SHARE_TO_COPY) for place, n, size in documents)
