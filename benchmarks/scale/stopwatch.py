"""The CPU time of work in this process, with that of its helpers: the database's server, and what draws charts."""

import time
from contextlib import suppress

from django.db import connection

from annotator.charts.process import shared as drawing
from benchmarks.support.figures import seconds_running


class Stopwatch:
    """It starts when it is made."""

    def __init__(self) -> None:
        self._helpers, self._started = _helpers(), time.process_time()

    def seconds(self) -> float:
        own = time.process_time() - self._started
        return own + sum(seconds - self._helpers.get(pid, 0) for pid, seconds in _helpers().items())


def _helpers() -> dict[int, float]:
    pids, found = [child.pid] if (child := drawing.process) else [], {}
    if connection.vendor == "postgresql" and connection.connection:
        pids.append(connection.connection.get_backend_pid())
    for pid in pids:
        with suppress(OSError):  # it has just ended, or is on another host
            found[pid] = seconds_running(pid)
    return found
