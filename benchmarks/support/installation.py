"""The `forelabel` command with a data folder and settings of its own, whatever the environment has."""

import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.support import processes
from benchmarks.support.client import Client, answers
from benchmarks.support.processes import FORELABEL, ROOT, Cost, Process, free_port, plain_environment

PASSWORD = "only-for-measuring-1"


class Server(Process):
    url: str


class Installation:
    def __init__(self, home: Path, logs: Path | None = None, **settings: str) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.logs = home, logs or home
        self.env = plain_environment(FORELABEL_HOME=str(home), PYTHONPATH=str(ROOT)) | settings

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([*FORELABEL, *map(str, arguments)], env=self.env, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return done

    def timed(self, *arguments: str | Path) -> Cost:
        return processes.run(*FORELABEL, *arguments, environment=self.env)

    def worker(self, *options: str) -> Process:
        alive = self.home / "worker-alive"
        alive.unlink(missing_ok=True)
        return Process([*FORELABEL, "worker", *options], self.logs / "worker.log", alive.exists, env=self.env)

    def server(self, *options: str) -> Server:
        port = free_port()
        command = [*FORELABEL, "serve", *options, "--host", "127.0.0.1", "--port", port]
        server = Server(command, self.logs / "web.log", lambda: answers(f"{server.url}/health/"), env=self.env)
        server.url = f"http://127.0.0.1:{port}"
        return server

    def sign_up(self, server: Server, name: str, *options: str) -> Client:
        """Adds a person, with the options of `user add`, and signs them in."""
        link, client = self.run("user", "add", name, *options).stdout.strip(), Client(server.url)
        if not client.fill_in(urlsplit(link).path, password=PASSWORD):
            raise RuntimeError(f"{name} could not choose a password.")
        return client
