"""Lets a web process shrink again once nobody is asking it for figures."""

import ctypes
import gc
import platform
import sys
import threading
from collections.abc import Callable

glibc = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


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


def _give_memory_back() -> None:
    gc.collect()
    if glibc:
        glibc.malloc_trim(0)


shrinking = WhenIdle(5, _give_memory_back)
