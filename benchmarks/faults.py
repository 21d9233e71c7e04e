"""Breaks each part of a running server in turn, while simulated annotators save spans and relations.

An import and a correction of all the gold are under way each time, and with --encoder so is the encoder's job.

It needs root, for a small file system of its own to fill, and kills only what it started. It fails if an acknowledged
change is missing or doubled, the gold is not as corrected, a job does not go on by itself, or `verify` objects.
"""

import errno
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import click
import requests

from benchmarks.support import workloads
from benchmarks.support.corrected_gold import CorrectedGold
from benchmarks.support.crowd import PROJECT, Crowd
from benchmarks.support.figures import duration, say, table
from benchmarks.support.processes import Process, wait_for
from benchmarks.support.services import scratch_folder
from benchmarks.support.team_server import Running, embedded_server, team_server

ANNOTATORS = 8
OUTAGE_SECONDS = 8
ENCODER = PROJECT + "learner/encoder/"

Fault = AbstractContextManager[None]


class Choices(NamedTuple):
    during: str  # which job each fault waits for. One worker may have only one of them running
    encoder: str
    patience: float
    size: int
    pause: float


@contextmanager
def killed(part: Process) -> Iterator[None]:
    part.kill()
    yield
    part.start()


@contextmanager
def children_killed(part: Process) -> Iterator[None]:
    """Their parent must replace them."""
    for pid in part.family()[1:]:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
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
    """It must not fill by itself, and PostgreSQL keeps up to 1 GB of log."""
    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2g", "tmpfs", disk], check=True)
    try:
        yield disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


class Trial:
    """One server's crowd, the work that is kept under way in it, and what has gone wrong."""

    def __init__(self, server: Running, choices: Choices) -> None:
        self.server, self.choices, self.objections = server, choices, list[str]()
        self.crowd = Crowd(server.installation, server.address, ANNOTATORS, choices.size // 5)
        self.gold, self._made = CorrectedGold(self.crowd, choices.size), list[int]()

    def run(self, faults: list[tuple[str, Fault, bool]]) -> list[list[object]]:
        """Each fault has its title, and whether labelling must go on meanwhile."""
        crowd = self.crowd
        relation = crowd.lead.post(PROJECT + "labels/", {"name": "Goes with", "kind": "relation"})["id"]
        with crowd.working(self.choices.pause, relation):
            self._wait_for(lambda: all(annotator.saves for annotator in crowd.annotators))
            rows = [self._suffer(title, fault, labelling_goes_on=goes_on) for title, fault, goes_on in faults]
        wait_for(lambda: not crowd.jobs("queued", "running"), 5 * self.choices.patience)
        self._check()
        return rows

    def _suffer(self, title: str, fault: Fault, *, labelling_goes_on: bool) -> list[object]:
        say(title)
        crowd, errors = self.crowd, self.crowd.errors
        upload, correction = self._start_work()
        running = sorted(crowd.jobs("running"))
        with fault:
            broken = time.monotonic()
            time.sleep(OUTAGE_SECONDS)
            meanwhile, restarted = len(crowd.saves(broken)), time.monotonic()
        self._wait_for(lambda: all(one.saves[-1][0] > restarted for one in crowd.annotators))
        saving = min(at for one in crowd.annotators for at, _ in one.saves if at > restarted) - restarted
        encoded = self._wait_for(self._encoder)
        self._made.append(self.gold.finish(correction, self.choices.patience))
        crowd.finish_import(upload, self.choices.patience)
        self._wait_for(lambda: (now := self._encoder())["job"] is None or now["job"] != encoded["job"])
        finished = time.monotonic() - restarted
        if finished > self.choices.patience:
            self.objections.append(f"{title}: the jobs took {duration(finished)}")
        if labelling_goes_on and (crowd.errors > errors or not meanwhile):
            self.objections.append(f"{title}: labelling was disturbed")
        if self.gold.labels() != [self.gold.new if len(self._made) % 2 else self.gold.old] * self.gold.size:
            self.objections.append(f"{title}: the gold is not as it was corrected")
        row = [title, ", ".join(running), meanwhile, crowd.errors - errors, duration(saving), duration(finished)]
        say(str(row))
        return row

    def _start_work(self) -> tuple[int, int]:
        """Starts an import, and a correction or its undo. Returns their ids once the chosen one of them runs."""
        crowd, gold = self.crowd, self.gold
        if self.choices.encoder and self._encoder()["state"] != "computing":
            for name, is_there in ("", self._is_encoder_idle), (self.choices.encoder, self._is_encoder_computing):
                crowd.lead.send("PUT", ENCODER, json={"name": name})
                self._wait_for(is_there)
        upload = crowd.start_import(workloads.pubmed_queries(self.choices.size))
        if self.choices.during == "correction":
            self._wait_for(lambda: crowd.is_stored(upload))
        job = gold.start_undo(self._made[-1]) if len(self._made) % 2 else gold.start_correction()
        if self.choices.during == "correction":
            self._wait_for(lambda: gold.state(job) != "queued")
        else:
            self._wait_for(lambda: crowd.jobs("running") & {"import", "suggest"})
        return upload, job

    def _encoder(self) -> Any:
        return self.crowd.lead.get(ENCODER)

    def _is_encoder_idle(self) -> bool:
        return "encode" not in self.crowd.jobs("queued", "running")

    def _is_encoder_computing(self) -> bool:
        return self._encoder()["state"] == "computing"

    def _wait_for(self, look: Callable[[], Any]) -> Any:
        def patiently() -> Any:
            with suppress(requests.RequestException):  # the lead's kept-alive connection may have died with the server
                return look()

        return wait_for(patiently, self.choices.patience, at_most=0.1)

    def _check(self) -> None:
        crowd = self.crowd
        batches = crowd.lead.get(PROJECT + "batches/", limit=1000)["results"]
        missing, doubled = crowd.missing_and_doubled()
        verified = self.server.installation.run("verify", check=False)
        events = ((one["kind"], one["after"] or one["before"] or {}) for one in crowd.exported("log"))
        logged = Counter(kind for kind, what in events if what.get("of") == "relation")
        say(f"Edits of relations in the log: {dict(logged)}")
        found = {
            "changes missing": missing,
            "changes doubled": doubled,
            "changes refused": sum(annotator.refused for annotator in crowd.annotators),
            "no relation was saved": not logged,
            "corrections too many": self.gold.corrections() - len(self._made),
            "the encoder is not ready": self.choices.encoder and self._encoder()["state"] != "ready",
            "failed jobs": crowd.jobs("failed"),
            "documents too many": sum(batch["size"] for batch in batches) - crowd.imported,
            "documents not pre-annotated": sum(batch["size"] - batch["pre_annotated"] for batch in batches),
            "verify": verified.returncode and verified.stdout + verified.stderr,
        }
        self.objections += [f"{what}: {wrong}" for what, wrong in found.items() if wrong]


def team_faults(server: Running, disk: Path) -> list[tuple[str, Fault, bool]]:
    return [
        ("gunicorn killed", killed(server.parts["web"]), False),
        ("Celery worker killed", killed(server.parts["worker"]), True),
        ("Redis killed", killed(server.parts["redis"]), True),
        ("PostgreSQL killed", killed(server.parts["database"]), False),
        ("PostgreSQL's disk full", filled(disk, server), False),
    ]


def embedded_faults(server: Running, disk: Path) -> list[tuple[str, Fault, bool]]:
    return [
        ("embedded server killed", killed(server.parts["web"]), False),
        ("embedded worker killed", children_killed(server.parts["web"]), True),
        ("SQLite's disk full", filled(disk, server), False),
    ]


SERVERS = {"team": (team_server, team_faults), "embedded": (embedded_server, embedded_faults)}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(SERVERS)))
@click.option("--during", type=click.Choice(["correction", "import"]), default="correction", show_default=True)
@click.option("--encoder", default="", help="Keep this encoder at work too: a name or a folder. It needs the extra.")
@click.option("--size", default=5000, show_default=True, help="The documents of each import, and of the gold.")
@click.option("--pause", default=1.0, show_default=True, help="An annotator's mean seconds between two saves.")
@click.option("--patience", default=60, show_default=True, help="The seconds within which the jobs must go on.")
def main(names: Sequence[str], **given: Any) -> None:
    if os.geteuid() != 0:
        sys.exit("The fault run needs root, to mount the small file system that it fills.")
    objections, rows, saves = [], [], 0
    for serving, faults in map(SERVERS.__getitem__, names or SERVERS):
        with scratch_folder() as logs, small_disk(logs) as disk:
            try:
                with serving(disk, logs) as server:
                    rows += (trial := Trial(server, Choices(**given))).run(faults(server, disk))
            except Exception:
                say("".join(f"\n{log.name}:\n{log.read_text()[-3000:]}" for log in logs.glob("*.log")))
                raise
        objections, saves = objections + trial.objections, saves + len(trial.crowd.saves())
    header = ["fault", "jobs running", "saves meanwhile", "requests sent again", "first save after", "jobs done after"]
    print(table(header, rows))
    if objections:
        sys.exit("\n".join(objections))
    print(f"\nOf {saves:,} acknowledged changes none is missing or doubled. No job failed, and `verify` passes.")


if __name__ == "__main__":
    main()
