"""Whole installations, of processes that belong to one benchmark and may be killed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.support.installation import Installation
from benchmarks.support.processes import Process
from benchmarks.support.services import PostgreSQL, Redis


class Running(NamedTuple):
    installation: Installation
    address: str
    parts: dict[str, Process]


@contextmanager
def embedded_server(disk: Path, logs: Path) -> Iterator[Running]:
    installation = Installation(disk / "embedded", logs, TMPDIR=str(disk))
    with installation.server() as web:
        yield Running(installation, web.url, {"web": web})


@contextmanager
def team_server(disk: Path, logs: Path, *worker_options: str) -> Iterator[Running]:
    with ExitStack() as stack:
        database = stack.enter_context(PostgreSQL(disk, logs / "postgresql.log"))
        redis = stack.enter_context(Redis(logs))
        installation = Installation(
            disk / "team", logs, DATABASE_URL=database.url, REDIS_URL=redis.url, TMPDIR=str(disk)
        )
        web = stack.enter_context(installation.server())
        worker = stack.enter_context(installation.worker(*worker_options))
        yield Running(installation, web.url, {"web": web, "worker": worker, "redis": redis, "database": database})
