"""Lets a web process shrink again once nobody is asking it for figures."""

import ctypes
import gc
import platform
import sys
import threading
from collections.abc import Callable

M_ARENA_MAX = -8  # from malloc.h
_glibc = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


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


def share_one_heap() -> None:
    """Before any thread starts. Otherwise each keeps, for good, as much memory as its largest figure took."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def _give_memory_back() -> None:
    gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)


shrinking = WhenIdle(5, _give_memory_back)
