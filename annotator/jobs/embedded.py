"""The worker that needs no Redis: it takes jobs straight from their table.

While it runs one, it keeps a locked note of the lease in the data folder. That shows its parent that it is busy, and a
note that has lost its lock shows that it has died.
"""

import logging
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.db import Error, close_old_connections, connection
from django.utils import timezone

from annotator.jobs.running import run_next
from annotator.models import Job, JobState
from annotator.models.jobs import JobQuerySet

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.25


class EmbeddedWorker:
    """Runs one job at a time: the most urgent of those that `choose` gives."""

    def __init__(self, name: str = "worker", choose: Callable[[], JobQuerySet] = Job.objects.all) -> None:
        self._name, self._choose = name, choose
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
                if Job.objects.due().exists() and self._run_next():
                    self.wake()
            except (Error, OSError):
                logger.exception("The worker cannot reach the database; it will try again")
            close_old_connections()
            self._woken.wait(LOOK_EVERY_SECONDS)
        connection.close()

    def _run_next(self) -> bool:
        jobs, lease = self._choose(), uuid.uuid4().hex
        if not jobs.due().exists():
            return False
        note = _notes() / f"{self._name}.{lease}"
        with note.open("wb") as file:
            locks.lock(file, locks.LOCK_EX)
            ran = run_next(jobs, lease)
        _remove(note)
        return ran


def leases_at_work() -> dict[str, str]:
    """The lease of each busy worker on this data folder, by its name. A dead one's job need not wait out its lease."""
    leases = {}
    for note in _notes().iterdir():
        with suppress(FileNotFoundError):
            name, lease = note.stem, note.suffix.lstrip(".")
            with note.open("rb") as file:
                if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
                    leases[name] = lease
                    continue
                Job.objects.filter(state=JobState.RUNNING, lease=lease).update(due_at=timezone.now())
            _remove(note)
    return leases


def _notes() -> Path:
    (folder := settings.HOME / "leases").mkdir(exist_ok=True)
    return folder


def _remove(note: Path) -> None:
    with suppress(FileNotFoundError, PermissionError):  # Windows refuses while another has it open, who will remove it
        note.unlink()
