"""The embedded worker's process: a child that lives and dies with its parent, and is replaced when it ends."""

import gc
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import Error, close_old_connections

from annotator import jobs
from annotator.jobs.activity import activity
from annotator.jobs.embedded import EmbeddedWorker
from annotator.jobs.queue import jobs_queued
from annotator.jobs.running import hand_back
from annotator.models import Priority

logger = logging.getLogger(__name__)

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


def keep_child_working() -> None:
    """A byte on the child's input says that a job is waiting. The child stops when that input closes."""
    queued, housekeeper = threading.Event(), Housekeeper()
    jobs_queued.connect(lambda **signal: queued.set(), weak=False)
    while True:
        # -P keeps the current folder off the import path: it may hold anything.
        command = [sys.executable, "-P", "-m", "annotator.site.cli", "worker", "--child"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as child:
            assert child.stdin is not None
            while child.poll() is None:
                housekeeper.tick()
                if queued.wait(1):
                    queued.clear()
                    with suppress(OSError):
                        child.stdin.write(b".")


def work_as_child() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C stops the parent, and that stops us
    gc.freeze()  # or each full collection during a job scans all of Django
    worker = EmbeddedWorker()
    worker.start()
    activity.exit_when_idle(settings.WORKER_IDLE_SECONDS)
    while os.read(sys.stdin.fileno(), 1024):
        worker.wake()
    worker.stop(wait=False)
    with suppress(Error):
        for held in list(activity.held):
            hand_back(held)
    os._exit(0)
