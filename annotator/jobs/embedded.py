"""The worker that needs no Redis: it takes jobs straight from their table."""

import logging
import threading

from django.db import Error, close_old_connections, connection
from django.db.models import Q

from annotator.jobs.running import run_next
from annotator.models import Job, Priority

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.5


class EmbeddedWorker:
    """Two threads, so that what a person waits for never queues behind a long job."""

    def __init__(self) -> None:
        self._lanes = {
            Q(priority__lt=Priority.NORMAL): threading.Event(),
            Q(priority__gte=Priority.NORMAL): threading.Event(),
        }
        self._stopping = False
        self._threads = [threading.Thread(target=self._work, args=lane, daemon=True) for lane in self._lanes.items()]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for woken in self._lanes.values():
            woken.set()

    def stop(self, *, wait: bool = True) -> None:
        """Takes no more jobs, and by default returns once the running ones have ended."""
        self._stopping = True
        self.wake()
        for thread in self._threads if wait else ():
            thread.join()

    def _work(self, lane: Q, woken: threading.Event) -> None:
        while not self._stopping:
            woken.clear()
            try:
                if run_next(Job.objects.filter(lane)):
                    self.wake()
            except (Error, OSError):
                logger.exception("The worker cannot reach the database; it will try again")
            close_old_connections()
            woken.wait(LOOK_EVERY_SECONDS)
        connection.close()
