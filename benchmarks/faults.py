"""Breaks each part of a running server in turn, while simulated annotators work and an import is under way.

python -m benchmarks.faults [team|embedded]

It needs root, for a small file system of its own to fill, and kills only what it started. It fails if an acknowledged
change is missing or doubled, a job does not finish by itself within a minute of the restart, or `verify` objects.
"""

import errno
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import requests

from benchmarks.support import workloads
from benchmarks.support.crowd import PROJECT, Crowd
from benchmarks.support.figures import duration, say, table
from benchmarks.support.processes import Process, wait_for
from benchmarks.support.services import scratch_folder
from benchmarks.support.team_server import Running, embedded_server, team_server

ANNOTATORS, PAUSE_SECONDS = 8, 1
IMPORT_SIZE = 5000
OUTAGE_SECONDS = 8
RECOVERY_SECONDS = 60

Fault = AbstractContextManager[None]


@contextmanager
def killed(part: Process) -> Iterator[None]:
    part.kill()
    yield
    part.start()


@contextmanager
def child_killed(part: Process) -> Iterator[None]:
    """Its parent must replace it."""
    os.kill(part.family()[1], signal.SIGKILL)
    yield


@contextmanager
def filled(disk: Path, server: Running) -> Iterator[None]:
    with (disk / "ballast").open("wb", buffering=0) as ballast:
        try:
            while ballast.write(bytes(1 << 20)):
                pass
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    yield
    (disk / "ballast").unlink()
    if (database := server.parts.get("database")) and database.running.poll() is not None:
        database.start()  # PostgreSQL stops when it cannot write its log; Compose would start it again


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", disk], check=True)
    try:
        yield disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def suffer(crowd: Crowd, title: str, fault: Fault, objections: list[str], *, labelling_goes_on: bool) -> list[object]:
    say(title)
    upload, errors = crowd.start_import(workloads.pubmed_queries(IMPORT_SIZE)), crowd.errors
    wait_for(lambda: crowd.jobs("running") & {"import", "suggest"}, RECOVERY_SECONDS)
    with fault:
        broken = time.monotonic()
        time.sleep(OUTAGE_SECONDS)
        meanwhile, restarted = len(crowd.saves(broken)), time.monotonic()
    wait_for(lambda: all(one.saves[-1][0] > restarted for one in crowd.annotators), RECOVERY_SECONDS)
    saving = min(at for one in crowd.annotators for at, _ in one.saves if at > restarted) - restarted
    _patiently(lambda: crowd.finish_import(upload))
    finished = time.monotonic() - restarted
    if finished > RECOVERY_SECONDS:
        objections.append(f"{title}: the jobs took {duration(finished)}")
    if labelling_goes_on and (crowd.errors > errors or not meanwhile):
        objections.append(f"{title}: labelling was disturbed")
    return [title, meanwhile, crowd.errors - errors, duration(saving), duration(finished)]


def _patiently(ask: Callable[[], None]) -> None:
    """The lead's kept-alive connection may have died with the server."""
    for _ in range(3):
        with suppress(requests.RequestException):
            return ask()
    return ask()


def run(
    server: Running, faults: list[tuple[str, Fault, bool]], objections: list[str]
) -> tuple[list[list[object]], int]:
    crowd = Crowd(server.installation, server.address, ANNOTATORS, 1000)
    with crowd.working(PAUSE_SECONDS):
        wait_for(lambda: all(annotator.saves for annotator in crowd.annotators))
        rows = [suffer(crowd, title, fault, objections, labelling_goes_on=goes_on) for title, fault, goes_on in faults]
    wait_for(lambda: not crowd.jobs("queued", "running"), RECOVERY_SECONDS)
    batches = crowd.lead.get(PROJECT + "batches/", limit=1000)["results"]
    missing, doubled = crowd.missing_and_doubled()
    verified = server.installation.run("verify", check=False)
    found = {
        "changes missing": missing,
        "changes doubled": doubled,
        "changes refused": sum(annotator.refused for annotator in crowd.annotators),
        "failed jobs": crowd.jobs("failed"),
        "documents too many": sum(batch["size"] for batch in batches) - crowd.imported,
        "documents not pre-annotated": sum(batch["size"] - batch["pre_annotated"] for batch in batches),
        "verify": verified.returncode and verified.stdout + verified.stderr,
    }
    objections += [f"{what}: {wrong}" for what, wrong in found.items() if wrong]
    return rows, len(crowd.saves())


def on_team_server(disk: Path, logs: Path, objections: list[str]) -> tuple[list[list[object]], int]:
    with team_server(disk, logs) as server:
        faults = [
            ("gunicorn killed", killed(server.parts["web"]), False),
            ("Celery worker killed", killed(server.parts["worker"]), True),
            ("Redis killed", killed(server.parts["redis"]), True),
            ("PostgreSQL killed", killed(server.parts["database"]), False),
            ("PostgreSQL's disk full", filled(disk, server), False),
        ]
        return run(server, faults, objections)


def on_embedded_server(disk: Path, logs: Path, objections: list[str]) -> tuple[list[list[object]], int]:
    with embedded_server(disk, logs) as server:
        faults = [
            ("embedded server killed", killed(server.parts["web"]), False),
            ("embedded worker killed", child_killed(server.parts["web"]), True),
            ("SQLite's disk full", filled(disk, server), False),
        ]
        return run(server, faults, objections)


def main(names: list[str]) -> None:
    if os.geteuid() != 0:
        sys.exit("The fault run needs root, to mount the small file system that it fills.")
    runs, objections, rows, saves = {"team": on_team_server, "embedded": on_embedded_server}, [], [], 0
    for name in names or runs:
        with scratch_folder() as logs, small_disk(logs) as disk:
            try:
                more_rows, more_saves = runs[name](disk, logs, objections)
            except Exception:
                say("".join(f"\n{log.name}:\n{log.read_text()[-3000:]}" for log in logs.glob("*.log")))
                raise
            rows, saves = rows + more_rows, saves + more_saves
    print(table(["fault", "saves meanwhile", "requests sent again", "first save after", "jobs done after"], rows))
    if objections:
        sys.exit("\n".join(objections))
    print(f"\nOf {saves:,} acknowledged changes none is missing or doubled. No job failed, and `verify` passes.")


if __name__ == "__main__":
    main(sys.argv[1:])
