"""PostgreSQL and Redis for the length of one measurement."""

import os
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2

from benchmarks.support.processes import free_port, plain_environment, running, wait_for

POSTGRES = "FORELABEL_BENCHMARK_POSTGRES"


def postgres_server() -> str:
    """The address of a server on which the benchmarks may create databases, or "" if none was named."""
    return os.environ.get(POSTGRES, "")


@contextmanager
def scratch_database() -> Iterator[str]:
    """The address of a new PostgreSQL database, which is dropped afterwards."""
    name = f"benchmark_{uuid.uuid4().hex[:12]}"
    with closing(psycopg2.connect(postgres_server())) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(postgres_server())._replace(path=name).geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def scratch_redis(folder: Path) -> Iterator[str]:
    port, log = free_port(), folder / f"redis-{uuid.uuid4().hex[:6]}.log"
    with running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], plain_environment(), log):
        wait_for(lambda: "Ready to accept" in log.read_text(), 10)
        yield f"redis://127.0.0.1:{port}/0"
