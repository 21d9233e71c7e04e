"""Worker processes. The embedded worker's are children that live and die with their parent, which replaces them."""

import gc
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections

from annotator import jobs
from annotator.jobs.activity import activity
from annotator.jobs.embedded import EmbeddedWorker, lacks_a_worker
from annotator.jobs.queue import jobs_queued
from annotator.jobs.running import hand_back
from annotator.models import Priority

logger = logging.getLogger(__name__)

# -P keeps the current folder off the import path: it may hold anything.
OWN_COMMAND = (sys.executable, "-P", "-m", "annotator.site.cli")
LOOK_AFTER_CHILDREN_SECONDS = 0.5
FIRST_HOUSEKEEPING_SECONDS = 300
HOUSEKEEPING_EVERY_SECONDS = 3600


class Housekeeper:
    """What the parent of any kind of worker does on the side. Call `tick` about every second."""

    def __init__(self) -> None:
        self._next = time.monotonic() + FIRST_HOUSEKEEPING_SECONDS

    def tick(self) -> None:
        with suppress(OSError):
            (settings.HOME / "worker-alive").touch()  # for a container's health check
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + HOUSEKEEPING_EVERY_SECONDS
            try:
                jobs.enqueue("housekeeping", None, key="all", priority=Priority.BACKGROUND)
            except Error:
                logger.exception("Could not queue the housekeeping")
            close_old_connections()


class _Child:
    """A byte on its input says that a job is waiting. It stops when that input closes."""

    def __init__(self, role: str) -> None:
        self._command = [*OWN_COMMAND, "worker", "--child", role]
        self._process: Any = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, bufsize=0)

    def wake(self) -> None:
        if self.is_running:
            with suppress(OSError):
                self._process.stdin.write(b".")


def keep_children_working() -> None:
    """One child is always ready, and a second helps while both lanes have work.

    Two threads would take less memory, but SQLite gives up Python's lock at every row: beside a thread that computes,
    a short transaction would then last for seconds, and hold up every save.
    """
    queued, housekeeper = threading.Event(), Housekeeper()
    jobs_queued.connect(lambda **signal: queued.set(), weak=False)
    resident, helper = _Child("resident"), _Child("helper")
    next_look = 0.0
    while True:
        if queued.wait(max(0, next_look - time.monotonic())):
            queued.clear()
            resident.wake()
            helper.wake()
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + LOOK_AFTER_CHILDREN_SECONDS
            housekeeper.tick()
            try:
                if not resident.is_running:
                    resident.start()
                elif not helper.is_running and lacks_a_worker():
                    helper.start()
            except (Error, OSError):
                logger.exception("Could not look after the worker; will try again")
            close_old_connections()


def become_a_worker(*, ends_unused: bool = False) -> None:
    """Readies a process that runs jobs, of either kind of worker."""
    gc.freeze()  # or each full collection during a job scans all of Django
    activity.exit_when_idle(settings.WORKER_IDLE_SECONDS, even_if_unused=ends_unused)


def work_as_child(role: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C stops the parent, and that stops us
    become_a_worker(ends_unused=role == "helper")
    worker = EmbeddedWorker()
    worker.start()
    while os.read(sys.stdin.fileno(), 1024):
        worker.wake()
    worker.stop(wait=False)
    with suppress(Error):
        for held in list(activity.held):
            hand_back(held)
    os._exit(0)
