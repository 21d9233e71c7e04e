"""Times writing and reading each format, and the memory that `forelabel convert` takes on a million queries.

The yardstick is Python's own json module parsing the same queries, so that ratios carry from one machine to another.
"""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator import formats
from benchmarks.support.figures import duration, table
from benchmarks.support.processes import FORELABEL, run
from benchmarks.support.workloads import queries

LARGE = 1_000_000


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of up to three runs; what takes over a second runs once."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def read_all(path: Path) -> None:
    deque(formats.read(path), maxlen=0)


def each_format(folder: Path) -> Iterator[list[str]]:
    documents = list(queries())
    formats.write_to(folder / "plain.jsonl", documents, "jsonl", formats.Notices())
    lines = (folder / "plain.jsonl").read_bytes().splitlines()
    yardstick = cpu_seconds(lambda: deque(map(json.loads, lines), maxlen=0))

    def timed(work: Callable[[], object]) -> str:
        seconds = cpu_seconds(work)
        return f"{duration(seconds)} ({seconds / yardstick:.1f}x)"

    yield ["`json.loads` alone", "", duration(yardstick)]
    for name, format in formats.FORMATS.items():
        if format.writes:
            path = folder / f"{name}{format.extension}"
            written = timed(partial(formats.write_to, path, documents, name, formats.Notices()))
            yield [f"`{name}`", written, timed(partial(read_all, path)) if format.reads else ""]


def convert_large(folder: Path) -> Iterator[list[str]]:
    source = folder / "large.jsonl"
    formats.write_to(source, queries(LARGE), "jsonl", formats.Notices())
    for target in ("jsonl", "csv"):
        cost = run(*FORELABEL, "convert", source, "-o", folder / f"copy.{target}")
        yield [f"`jsonl` to `{target}`", duration(cost.cpu_seconds), f"{cost.megabytes:.0f} MB"]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        # First, since a child's peak memory starts at its parent's.
        print(table([f"`convert`, {LARGE:,} queries", "CPU time", "peak memory"], convert_large(Path(scratch))))
        print()
        print(table(["10,000 queries, CPU time", "write", "read"], each_format(Path(scratch))))
