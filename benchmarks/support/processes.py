"""Child processes: timed to their end, or kept running as servers."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self, TypeVar

from benchmarks.support.figures import seconds_queued

Command = Sequence[object]
Found = TypeVar("Found")

ROOT = Path(__file__).parents[2]
FORELABEL = [sys.executable, "-m", "forelabel"]


class Cost(NamedTuple):
    seconds: float  # elapsed, less the time that it waited for a core
    cpu_seconds: float
    megabytes: float  # at the peak; never less than this process held when it started the child
    output: str


def plain_environment(**settings: str) -> dict[str, str]:
    """Nothing else is inherited, so no proxy, database or Python option of the shell changes a figure."""
    return {name: os.environ[name] for name in ("PATH", "HOME", "LANG", "TMPDIR") if name in os.environ} | settings


def run(*command: str | Path, environment: Mapping[str, str] | None = None, folder: Path | None = None) -> Cost:
    environment = environment or plain_environment()
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        started = time.perf_counter()
        child = subprocess.Popen(command, env=environment, cwd=folder, stdout=output, stderr=errors)
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - started - seconds_queued(child.pid)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{errors.read()[-3000:]}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


class Process:
    """A program with all its children. As a context manager it runs for the length of the block."""

    def __init__(
        self, command: Command, log: Path, is_ready: Callable[[], object] = lambda: True, **options: Any
    ) -> None:
        self.command, self.log, self.is_ready, self.options = [str(part) for part in command], log, is_ready, options

    def start(self) -> Self:
        with self.log.open("a") as log:
            self.running = subprocess.Popen(
                self.command, stdout=log, stderr=log, stdin=subprocess.DEVNULL, process_group=0, **self.options
            )
        try:
            wait_for(lambda: self.is_ready() or self.running.poll() is not None, 300)
            if self.running.poll() is not None:
                raise RuntimeError(f"{self.command[0]} ended:\n{self.log.read_text()}")
        except BaseException:
            self.kill()
            raise
        return self

    def family(self) -> list[int]:
        """The ids of the process and its descendants."""
        listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
        pairs = [[int(number) for number in line.split()] for line in listing.splitlines()]
        found = [self.running.pid]
        for parent in found:
            found += [pid for pid, its_parent in pairs if its_parent == parent]
        return found

    def megabytes(self, measure: str = "Rss") -> float:
        """Of the family. "Rss" counts a page for each process that holds it; "Pss" shares it among them."""
        memory = "".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in self.family())
        return sum(map(int, re.findall(rf"^{measure}: +(\d+)", memory, re.MULTILINE))) / 1024

    def cpu_seconds(self) -> float:
        """Of the family, with the members that have ended."""
        ticks = 0
        for pid in self.family():
            with suppress(OSError):
                ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def kill(self) -> None:
        """As in a power cut: nothing gets the chance to tidy up."""
        if self.running.returncode is None:
            for pid in self.family():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.running.wait()

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.running.send_signal(how)
        return self.running.wait(30)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *error: object) -> None:
        self.kill()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(look: Callable[[], Found | None], seconds: float = 90, at_most: float = inf) -> Found:
    """Looks less often as time passes, so that looking neither slows the work nor adds over 5% or 20 ms to it."""
    started = time.perf_counter()
    while not (found := look()):
        waited = time.perf_counter() - started
        if waited > seconds:
            raise TimeoutError(f"Still waiting after {seconds} s.")
        time.sleep(min(at_most, max(0.02, waited / 20)))
    return found
