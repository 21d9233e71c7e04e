"""Replays every log against its worksheet or gold, for the command and as an admin's job."""

from collections.abc import Callable, Iterable
from typing import Any

from annotator.models import Batch, Job, State, Worksheet
from annotator.progress import ProgressCallback
from metrics.log import differences

MOST_KEPT = 100
# Each gives a line on whatever in a batch differs from its log. The apps above add theirs.
REPLAYS: list[Callable[[Batch], Iterable[str]]] = [differences]


def verify(progress: ProgressCallback) -> tuple[int, list[str]]:
    """Checks every opened worksheet and corrected gold. Returns how many worksheets, and a line on each difference."""
    batches = list(Batch.objects.select_related("project"))
    found: list[str] = []
    for done, batch in enumerate(batches, 1):
        found += [line for replay in REPLAYS for line in replay(batch)]
        progress(done, len(batches))
    return Worksheet.objects.exclude(state=State.WAITING).count(), found


def run_verify(job: Job, progress: ProgressCallback) -> dict[str, Any]:
    checked, found = verify(progress)
    return {"checked": checked, "differing": len(found), "differences": found[:MOST_KEPT]}
