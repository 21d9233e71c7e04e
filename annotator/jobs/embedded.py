"""The worker that needs no Redis: it takes jobs straight from their table.

Jobs are in two lanes, each of which runs one at a time, so that what a person waits for never queues behind a long job.
"""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.core.files import locks
from django.db import Error, close_old_connections, connection
from django.db.models import Q
from django.utils import timezone

from annotator.jobs.running import run_next
from annotator.models import Job, JobState, Priority

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.25
OVERDUE = timedelta(seconds=0.7)
_LANES = {"urgent": Q(priority__lt=Priority.NORMAL), "other": Q(priority__gte=Priority.NORMAL)}


class EmbeddedWorker:
    """Runs one job at a time, from whichever lane no other worker on this data folder is in."""

    def __init__(self) -> None:
        self._woken, self._stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self, *, wait: bool = True) -> None:
        """Takes no more jobs, and by default returns once the running one has ended."""
        self._stopping = True
        self.wake()
        if wait:
            self._thread.join()

    def _work(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                if Job.objects.active().exists() and any(map(_run_next_in, _LANES)):
                    self.wake()
            except (Error, OSError):
                logger.exception("The worker cannot reach the database; it will try again")
            close_old_connections()
            self._woken.wait(LOOK_EVERY_SECONDS)
        connection.close()


def lacks_a_worker() -> bool:
    """Whether a job is kept waiting although its lane is free."""
    for name, lane in _LANES.items():
        if Job.objects.due().filter(lane, due_at__lt=timezone.now() - OVERDUE).exists():
            with _entering(name) as is_free:
                if is_free:
                    return True
    return False


def _run_next_in(name: str) -> bool:
    """While a job runs, its lease is noted by the lane. If a note is left, its worker has died: nobody need wait."""
    with _entering(name) as is_free:
        if not is_free:
            return False
        note, lease = settings.HOME / f"{name}-lane.lease", uuid.uuid4().hex
        if note.exists():
            Job.objects.filter(state=JobState.RUNNING, lease=note.read_text()).update(due_at=timezone.now())
        note.write_text(lease)
        ran = run_next(Job.objects.filter(_LANES[name]), lease)
        note.unlink()
        return ran


@contextmanager
def _entering(name: str) -> Iterator[bool]:
    with (settings.HOME / f"{name}-lane.lock").open("ab") as file:
        yield locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
