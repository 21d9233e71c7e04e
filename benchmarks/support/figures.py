"""Stopwatches, and how figures are written."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path


def seconds_queued(process: int | str = "thread-self") -> float:
    """How long the thread, or a process's main one, has been ready to run while other programs had the cores."""
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[1]) / 1e9


def seconds_running(process: int) -> float:
    """The CPU time of a process's main thread."""
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


def own_clock() -> float:
    """Stands still while this thread waits for a core, so that a long run can share the machine."""
    return time.perf_counter() - seconds_queued()


def seconds_of(
    work: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.perf_counter
) -> float:
    started = clock()
    work(*arguments)
    return clock() - started


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))]


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.{1 if seconds < 0.00995 else 0}f} ms"
    return f"{seconds:.{1 if seconds < 99 else 0}f} s"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def say(progress: str) -> None:
    """Standard output is kept for the tables."""
    print(time.strftime("%X"), progress, file=sys.stderr, flush=True)
