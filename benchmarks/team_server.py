"""Whole installations, of processes that belong to one benchmark and may be killed."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.installations import Installation, PostgreSQL, Process, Redis


class Running(NamedTuple):
    installation: Installation
    address: str
    parts: dict[str, Process]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped then too
    with TemporaryDirectory(prefix="forelabel-") as folder:
        Path(folder).chmod(0o755)  # for PostgreSQL, which does not run as root
        yield Path(folder)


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
