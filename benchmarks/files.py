"""Times writing and reading each format, and the memory that `forelabel convert` takes on a million queries.

    python benchmarks/files.py [--queries 10000] [--large 1000000]

The yardstick is Python's own json module parsing the same queries, so that ratios carry from one machine to another.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator import formats
from annotator.text.document import Document
from annotator.text.span import Span

LABELS = ("Disorders", "Genes and proteins", "Author name", "Body part")


def queries(count: int) -> Iterator[Document]:
    """Five made-up words and two spans each."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=rng.randint(3, 10))) for _ in range(5000)]
    for number in range(count):
        chosen = rng.choices(words, k=5)
        text = " ".join(chosen)
        first, last = (
            Span(0, len(chosen[0]), rng.choice(LABELS)),
            Span(len(text) - len(chosen[-1]), len(text), LABELS[0]),
        )
        yield Document(f"q{number}", text, (first, last))


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def read_all(path: Path) -> None:
    deque(formats.read(path), maxlen=0)


def each_format(folder: Path, count: int) -> None:
    documents = list(queries(count))
    formats.write_to(folder / "plain.jsonl", documents, "jsonl", formats.Notices())
    lines = (folder / "plain.jsonl").read_bytes().splitlines()
    yardstick = cpu_seconds(lambda: deque(map(json.loads, lines), maxlen=0))
    print(f"{count:,} queries; json.loads takes {yardstick:.3f} s\n{'format':14}{'write':>18}{'read':>18}")
    for name, format in formats.FORMATS.items():
        if format.writes:
            path = folder / f"{name}{format.extension}"
            times = [cpu_seconds(partial(formats.write_to, path, documents, name, formats.Notices()))]
            times += [cpu_seconds(partial(read_all, path))] if format.reads else []
            print(f"{name:14}" + "".join(f"{seconds:9.3f} s {seconds / yardstick:5.1f}x" for seconds in times))


def convert_large(folder: Path, count: int) -> None:
    formats.write_to(folder / "large.jsonl", queries(count), "jsonl", formats.Notices())
    for source, target in (("large.jsonl", "copy.jsonl"), ("large.jsonl", "large.csv"), ("large.csv", "copy.jsonl")):
        command = [sys.executable, "-m", "annotator.site.cli", "convert", folder / source, "-o", folder / target]
        _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
        if status:
            sys.exit(f"convert failed on {source}")
        seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        print(f"{count:,} queries, {source} to {target}: {seconds:.1f} s, {megabytes:.0f} MB at most")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=10_000)
    parser.add_argument("--large", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.large:
            convert_large(Path(scratch), arguments.large)  # first, since a child's peak starts at its parent's
        each_format(Path(scratch), arguments.queries)
