"""A PostgreSQL and a Redis of the caller's own, on free loopback ports, and so safe to kill."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.support.processes import Process, free_port


def program(name: str) -> Path | str | None:
    """Debian keeps PostgreSQL's server programs off the path."""
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=shutil.which(name))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped then too
    with TemporaryDirectory(prefix="forelabel-") as folder:
        Path(folder).chmod(0o755)  # for PostgreSQL, which does not run as root
        yield Path(folder)


@contextmanager
def scratch_server() -> Iterator["PostgreSQL"]:
    with scratch_folder() as folder, PostgreSQL(folder, folder / "postgresql.log") as server:
        yield server


@contextmanager
def scratch_database() -> Iterator[str]:
    """The address of an empty PostgreSQL database."""
    with scratch_server() as server:
        yield server.url


class Redis(Process):
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log", self._answers)

    def _answers(self) -> bool:
        import redis

        try:
            with redis.Redis.from_url(self.url, retry=None) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


class PostgreSQL(Process):
    """It refuses to run as root, so then `folder` must be one that the user `nobody` can reach."""

    def __init__(self, folder: Path, log: Path) -> None:
        port, data = free_port(), folder / "postgresql"
        self.url = f"postgres://forelabel@127.0.0.1:{port}/postgres"
        owner: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}
        if not data.exists():
            data.mkdir()
            if owner:
                shutil.chown(data, **owner)
            options = ["--username=forelabel", "--auth=trust", "--encoding=UTF8", "--no-sync", "--no-locale"]
            subprocess.run([str(program("initdb")), data, *options], check=True, capture_output=True, cwd=data, **owner)
        command = [program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(command, log, self._answers, cwd=data, **owner)

    def _answers(self) -> bool:
        import psycopg2

        try:
            psycopg2.connect(self.url).close()
        except psycopg2.OperationalError:
            return False
        return True

    def __exit__(self, *error: object) -> None:
        if self.running.poll() is None:
            self.stop(signal.SIGQUIT)  # unlike a kill, this frees its shared memory
