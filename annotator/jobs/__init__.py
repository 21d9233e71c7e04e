"""Background work. A job is a row, and a function that may run twice or die at any point with the same end result."""

from annotator.jobs.queue import cancel, enqueue, enqueue_many, retry
from annotator.jobs.running import Progress, job_kind, run_job, run_until_done, take_along

__all__ = [
    "Progress",
    "cancel",
    "enqueue",
    "enqueue_many",
    "job_kind",
    "retry",
    "run_job",
    "run_until_done",
    "take_along",
]
