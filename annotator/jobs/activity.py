"""What this worker process is doing."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from annotator.models.jobs import JobQuerySet


class Activity:
    """The jobs that this process is running, so that it can end when idle, or hand them back when it is stopped."""

    def __init__(self) -> None:
        self.held: list[JobQuerySet] = []
        self.is_replaceable = False  # whether a parent starts another process when this one ends
        self._lock = threading.Lock()
        self._last_ended: float | None = None

    @contextmanager
    def running(self, held: JobQuerySet) -> Iterator[None]:
        with self._lock:
            self.held.append(held)
        try:
            yield
        finally:
            with self._lock:
                self.held.remove(held)
                self._last_ended = time.monotonic()

    def exit_when_idle(self, seconds: float, *, even_if_unused: bool = False) -> None:
        """Ends the process once it has worked and then rested, for its parent to start a fresh one.

        Nothing else gives back the memory of the libraries, matchers and models that its jobs have loaded.
        """
        if even_if_unused:
            self._last_ended = time.monotonic()

        def watch() -> None:
            while True:
                time.sleep(min(1, seconds))
                with self._lock:
                    if not self.held and self._last_ended and time.monotonic() - self._last_ended > seconds:
                        os._exit(0)

        threading.Thread(target=watch, daemon=True).start()


activity = Activity()
