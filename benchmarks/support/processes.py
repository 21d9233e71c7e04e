"""Child processes: timed to their end, or kept running as servers."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, TypeVar

from benchmarks.support.figures import seconds_queued

Command = Sequence[str | Path]
Found = TypeVar("Found")

FORELABEL = Path(sys.executable).with_name("forelabel")


class Cost(NamedTuple):
    seconds: float  # elapsed, less the time that it waited for a core
    cpu_seconds: float
    megabytes: float  # at the peak; never less than this process held when it started the child
    output: str


def plain_environment(**settings: str) -> dict[str, str]:
    """Nothing else is inherited, so no proxy, database or Python option of the shell changes a figure."""
    return {name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ} | settings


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


@contextmanager
def running(command: Command, environment: Mapping[str, str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    """A server in a process group of its own, which ends with the block."""
    with log.open("ab") as stream:
        child = subprocess.Popen(
            command, env=environment, cwd=log.parent, stdout=stream, stderr=stream, start_new_session=True
        )
    try:
        yield child
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(child.pid, signal.SIGTERM)
            child.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


def megabytes_held(servers: Sequence[subprocess.Popen[bytes]], measure: str = "Rss") -> float:
    """With their children. "Rss" counts a page for each process that holds it; "Pss" shares it among them."""
    groups, kilobytes = {server.pid for server in servers}, 0
    for memory in Path("/proc").glob("[0-9]*/smaps_rollup"):
        with suppress(ProcessLookupError, FileNotFoundError):
            if os.getpgid(int(memory.parent.name)) in groups:
                kilobytes += sum(map(int, re.findall(rf"^{measure}: +(\d+)", memory.read_text(), re.MULTILINE)))
    return kilobytes / 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(look: Callable[[], Found | None], seconds: float = 600) -> Found:
    """Looks less often as time passes, so that looking neither slows the work nor adds over 5% or 20 ms to it."""
    started = time.perf_counter()
    while not (found := look()):
        waited = time.perf_counter() - started
        if waited > seconds:
            raise TimeoutError(f"Still waiting after {seconds} s.")
        time.sleep(max(0.02, waited / 20))
    return found
