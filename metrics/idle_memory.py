"""Lets a web process shrink again once nobody is asking it for figures."""

import ctypes
import gc
import platform
import sys

from annotator.idle import WhenIdle

glibc = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


def _give_memory_back() -> None:
    gc.collect()
    if glibc:
        glibc.malloc_trim(0)


shrinking = WhenIdle(5, _give_memory_back)
