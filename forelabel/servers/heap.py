"""How the long-lived processes ask the C library for memory."""

from metrics.idle_memory import glibc

M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Has all threads allocate from one heap; call it before any starts.

    Otherwise each keeps, for good, as much memory as its largest figure or job took.
    """
    if glibc:
        glibc.mallopt(M_ARENA_MAX, 1)
