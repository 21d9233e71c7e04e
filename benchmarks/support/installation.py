"""A Forelabel of the benchmark's own, worked through its commands."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.support.client import Client
from benchmarks.support.processes import FORELABEL, Cost, free_port, plain_environment, run, running, wait_for

PASSWORD = "only-for-measuring-1"


class Installation:
    def __init__(self, home: Path, database_url: str = "", redis_url: str = "") -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.port = home, free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.environment = plain_environment(FORELABEL_HOME=str(home), DATABASE_URL=database_url, REDIS_URL=redis_url)

    def run(self, *arguments: str | Path) -> Cost:
        return run(FORELABEL, *arguments, environment=self.environment)

    @contextmanager
    def serving(self) -> Iterator[list[subprocess.Popen[bytes]]]:
        """The web server and its worker, once the first page answers."""
        commands = [["serve", "--port", str(self.port)], *([["worker"]] if self.environment["REDIS_URL"] else [])]
        with ExitStack() as stack:
            servers = [
                stack.enter_context(running([FORELABEL, *command], self.environment, self.home / "server.log"))
                for command in commands
            ]
            wait_for(lambda: Client(self.address).answers("/sign-in/"), 120)
            yield servers

    def sign_up(self, name: str, *options: str) -> Client:
        """Adds a person, with the options of `user add`, and signs them in."""
        link, client = self.run("user", "add", name, *options).output.strip(), Client(self.address)
        if not client.fill_in(urlsplit(link).path, password=PASSWORD):
            raise RuntimeError(f"{name} could not choose a password.")
        return client
