"""Worker processes. Helpers and the embedded worker are children, which live and die with their parent."""

import gc
import logging
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections

from annotator import jobs
from annotator.jobs import lanes
from annotator.jobs.activity import activity
from annotator.jobs.embedded import EmbeddedWorker, leases_at_work
from annotator.jobs.queue import jobs_queued
from annotator.jobs.running import hand_back
from annotator.models import Job, Priority
from forelabel.servers import vital_signs

logger = logging.getLogger(__name__)

# -P keeps the current folder off the import path: it may hold anything.
OWN_COMMAND = (sys.executable, "-P", "-m", "forelabel")
LOOK_AFTER_CHILDREN_SECONDS = 0.5
STOPPING_SECONDS = 5  # for a child to hand back its jobs
FIRST_HOUSEKEEPING_SECONDS = 300
HOUSEKEEPING_EVERY_SECONDS = 3600
LANES = {"helper": lanes.for_helpers, "heavy": lanes.heavy}  # by the role of a child that is started when needed
HEAVY_NICENESS = 10  # it uses every core, but gives way to whatever people wait for


class Housekeeper:
    """What the parent of any kind of worker does on the side. Call `tick` about every second."""

    def __init__(self) -> None:
        self._next = time.monotonic() + FIRST_HOUSEKEEPING_SECONDS

    def tick(self) -> None:
        vital_signs.give(vital_signs.PARENT)
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + HOUSEKEEPING_EVERY_SECONDS
            try:
                jobs.enqueue("housekeeping", None, key="all", priority=Priority.BACKGROUND)
            except Error:
                logger.exception("Could not queue the housekeeping")
            close_old_connections()


class _Child:
    """A worker process. A byte on its input says that a job is waiting, and it stops when that input closes."""

    def __init__(self, role: str) -> None:
        self.name = f"{role}-{uuid.uuid4().hex[:8]}"
        self._process: Any = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        # In a group of its own, Ctrl+C passes it by even while it is too young to ignore that.
        self._process = subprocess.Popen(
            [*OWN_COMMAND, "worker", "--child", self.name], stdin=subprocess.PIPE, bufsize=0, process_group=0
        )

    def wake(self) -> None:
        if self.is_running:
            with suppress(OSError):
                self._process.stdin.write(b".")

    def stop(self) -> None:
        """Returns once it has ended."""
        if self.is_running:
            try:
                self._process.communicate(timeout=STOPPING_SECONDS)  # which closes its input
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()


class Helpers:
    """Starts a process whenever a job needs one (see `jobs.lanes`). Each ends once it has rested.

    Threads would take less memory, but SQLite gives up Python's lock at every row: beside a thread that computes,
    a short transaction would then last for seconds, and hold up every save. Nor can a thread be stopped.
    """

    def __init__(self) -> None:
        self._children: list[_Child] = []
        self._heavy = _Child("heavy")
        self._earlier: set[str] = set()

    def look(self, regular_work: set[str]) -> None:
        """Starts a helper if a job needs one and none is free.

        `regular_work` names the runs of the worker's regular processes, and is empty if one of them is free.
        """
        is_held_up, self._earlier = bool(regular_work) and regular_work == self._earlier, regular_work
        self._children = [child for child in self._children if child.is_running]
        at_work = leases_at_work()
        if all(child.name in at_work for child in self._children) and Job.objects.due().exists():
            needy = lanes.for_helpers() if is_held_up else lanes.for_outside()
            if needy.due().exists():
                self._children.append(helper := _Child("helper"))
                helper.start()
        if not self._heavy.is_running and lanes.heavy().due().exists():
            self._heavy.start()

    def stop(self) -> None:
        for child in (*self._children, self._heavy):
            child.stop()


def keep_children_working(stopping: threading.Event | None = None) -> None:
    """The embedded worker: one child that is always ready, and its helpers.

    They have all ended when this does, so whoever stops the program can then move or delete the data folder.
    """
    resident, helpers = _Child("resident"), Helpers()
    try:
        _look_after(resident, helpers, stopping or threading.Event())
    finally:
        resident.stop()
        helpers.stop()


@contextmanager
def children_working() -> Iterator[None]:
    """The same in a thread, for the length of the block."""
    stopping = threading.Event()
    keeper = threading.Thread(target=keep_children_working, args=[stopping], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _look_after(resident: _Child, helpers: Helpers, stopping: threading.Event) -> None:
    queued, housekeeper = threading.Event(), Housekeeper()
    jobs_queued.connect(lambda **signal: queued.set(), weak=False)
    next_look = 0.0
    while not stopping.is_set():
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + LOOK_AFTER_CHILDREN_SECONDS
            housekeeper.tick()
            try:
                if not resident.is_running:
                    resident.start()
                helpers.look({lease for name, lease in leases_at_work().items() if name == resident.name})
            except (Error, OSError):
                logger.exception("Could not look after the worker; will try again")
            close_old_connections()
        if queued.wait(max(0, next_look - time.monotonic())):
            queued.clear()
            resident.wake()


def become_a_worker(*, is_helper: bool = False) -> None:
    """Readies a process that runs jobs, of either kind of worker."""
    gc.freeze()  # or each full collection during a job scans all of Django
    activity.is_replaceable = True
    activity.exit_when_idle(settings.WORKER_IDLE_SECONDS, even_if_unused=is_helper)
    if not is_helper:
        threading.Thread(target=vital_signs.vouch_for_worker, daemon=True).start()


def _take_input() -> int:
    """Moves the parent's pipe to a descriptor of its own.

    On Windows, loading a library such as numpy looks at descriptor 0, and hangs while another thread reads that.
    """
    pipe = os.dup(0)
    with open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return pipe


def work_as_child(name: str) -> None:
    """Runs jobs until the parent goes away, then hands back those that it holds and ends the process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C stops the parent, and that stops us
    role, pipe = name.partition("-")[0], _take_input()
    if role == "heavy" and hasattr(os, "nice"):
        os.nice(HEAVY_NICENESS)
    become_a_worker(is_helper=role in LANES)
    worker = EmbeddedWorker(name, LANES.get(role, lanes.computing))
    worker.start()
    while os.read(pipe, 1024):
        worker.wake()
    worker.stop(wait=False)
    with suppress(Error):
        for held in list(activity.held):
            hand_back(held)
    os._exit(0)
