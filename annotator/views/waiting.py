"""Keeps a service that hangs from taking all of a web process's threads, and with them everyone's saves."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

MOST_WAITING = 2  # requests, in one process
STUCK_AFTER_SECONDS = 2


class Service:
    """A gate before an outside service.

    It lets in a few requests at a time; others queue only while the queue moves.
    """

    def __init__(self) -> None:
        self._places, self._last_let_in = threading.Semaphore(MOST_WAITING), 0.0

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Raises TimeoutError while the service keeps earlier requests waiting."""
        while not self._places.acquire(timeout=0.05):
            if time.monotonic() - self._last_let_in > STUCK_AFTER_SECONDS:
                raise TimeoutError("It has not answered earlier requests.")
        self._last_let_in = time.monotonic()
        try:
            yield
        finally:
            self._places.release()
