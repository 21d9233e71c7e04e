"""Replays every log against its worksheet, for the command and as an admin's job."""

from typing import Any

from annotator.jobs import ProgressCallback
from annotator.models import Batch, Job, State, Worksheet
from metrics.log import differences

MOST_KEPT = 100


def verify(progress: ProgressCallback) -> tuple[int, list[str]]:
    """Checks every opened worksheet. Returns how many there are, and a line on each that differs from its log."""
    batches = list(Batch.objects.select_related("project"))
    found: list[str] = []
    for done, batch in enumerate(batches, 1):
        found += differences(batch)
        progress(done, len(batches))
    return Worksheet.objects.exclude(state=State.WAITING).count(), found


def run_verify(job: Job, progress: ProgressCallback) -> dict[str, Any]:
    checked, found = verify(progress)
    return {"checked": checked, "differing": len(found), "differences": found[:MOST_KEPT]}
