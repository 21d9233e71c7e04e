"""How long work tells whoever waits for it: a job's `Progress`, a command's bar, or a function in a notebook."""

from collections.abc import Callable

ProgressCallback = Callable[[int, int], object]  # is told how much is done, and the total


def no_progress(done: int, total: int) -> None:
    """For when nobody is watching."""
