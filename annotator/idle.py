"""Giving up what a process holds once nobody has needed it for a while."""

import threading
from collections.abc import Callable


class WhenIdle:
    """Runs an action once `postpone` has not been called for some seconds."""

    def __init__(self, seconds: float, action: Callable[[], None]) -> None:
        self._seconds, self._action = seconds, action
        self._timer = threading.Timer(seconds, action)

    def postpone(self) -> None:
        timer = threading.Timer(self._seconds, self._action)
        timer.daemon = True
        timer.start()
        self._timer.cancel()
        self._timer = timer
