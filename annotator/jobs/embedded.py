"""The worker that needs no Redis: it takes jobs straight from their table."""

import logging
import threading

from django.db import DatabaseError, close_old_connections, connection

from annotator.jobs.running import run_job
from annotator.models import Job, Priority

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.5


class EmbeddedWorker:
    """Two threads, so that what a person waits for never queues behind a long job."""

    def __init__(self) -> None:
        self._lanes = {
            (Priority.WAITED_FOR,): threading.Event(),
            (Priority.NORMAL, Priority.BACKGROUND): threading.Event(),
        }
        self._stopping = False
        self._threads = [threading.Thread(target=self._work, args=lane, daemon=True) for lane in self._lanes.items()]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for woken in self._lanes.values():
            woken.set()

    def stop(self) -> None:
        """Returns once the running jobs have ended."""
        self._stopping = True
        self.wake()
        for thread in self._threads:
            thread.join()

    def _work(self, priorities: tuple[Priority, ...], woken: threading.Event) -> None:
        while not self._stopping:
            woken.clear()
            try:
                due = Job.objects.due().filter(priority__in=priorities).values_list("id", flat=True)[:5]
                if any(run_job(job_id) for job_id in due):
                    self.wake()
            except DatabaseError:
                logger.exception("The worker cannot reach the database; it will try again")
            close_old_connections()
            woken.wait(LOOK_EVERY_SECONDS)
        connection.close()
