"""Real processes for tests and benchmarks: the `forelabel` command, and a PostgreSQL and a Redis of their own.

Each listens on a free loopback port and keeps its data in the folder that it is given, so it is safe to kill.
"""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import requests

from benchmarks.support.processes import free_port, wait_for

ROOT = Path(__file__).parent.parent
FORELABEL = [sys.executable, "-m", "annotator.site.cli"]


def wait_until(condition):
    return wait_for(condition, 90)


def program(name):
    """Debian keeps PostgreSQL's server programs off the path."""
    return next(iter(sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), reverse=True)), shutil.which(name))


class Process:
    """A program with all its children. As a context manager it runs for the length of the block."""

    def __init__(self, command, log, is_ready=lambda: True, **options):
        self.command, self.log, self.is_ready, self.options = [str(part) for part in command], log, is_ready, options
        self.running = None

    def start(self):
        with self.log.open("a") as log:
            self.running = subprocess.Popen(
                self.command, stdout=log, stderr=log, stdin=subprocess.DEVNULL, start_new_session=True, **self.options
            )
        try:
            wait_until(lambda: self.is_ready() or self.running.poll() is not None)
            assert self.running.poll() is None, self.log.read_text()
        except BaseException:
            self.kill()
            raise
        return self

    def family(self):
        """The ids of the process and its descendants."""
        listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
        pairs = [[int(number) for number in line.split()] for line in listing.splitlines()]
        found = [self.running.pid]
        for parent in found:
            found += [pid for pid, its_parent in pairs if its_parent == parent]
        return found

    def kill(self):
        """As in a power cut: nothing gets the chance to tidy up."""
        if self.running and self.running.returncode is None:
            for pid in self.family():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.running.wait()

    def stop(self, how=signal.SIGTERM):
        self.running.send_signal(how)
        return self.running.wait(30)

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


class Redis(Process):
    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log", self._answers)

    def _answers(self):
        import redis

        with suppress(redis.RedisError), redis.Redis.from_url(self.url, retry=None) as client:
            return client.ping()


class PostgreSQL(Process):
    """It refuses to run as root, so then `folder` must be one that the user `nobody` can reach."""

    def __init__(self, folder, log):
        port, data = free_port(), folder / "postgresql"
        self.url = f"postgres://forelabel@127.0.0.1:{port}/postgres"
        owner = {"user": "nobody"} if os.geteuid() == 0 else {}
        data.mkdir()
        if owner:
            shutil.chown(data, **owner)
        initdb = [program("initdb"), data, "--username=forelabel", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run([*initdb, "--no-locale"], check=True, capture_output=True, cwd=data, **owner)
        command = [program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(command, log, self._answers, cwd=data, **owner)

    def _answers(self):
        import psycopg2

        with suppress(psycopg2.OperationalError):
            psycopg2.connect(self.url).close()
            return True

    def __exit__(self, *error):
        if self.running.poll() is None:
            self.stop(signal.SIGQUIT)  # unlike a kill, this frees its shared memory


class Installation:
    """The `forelabel` command with a data folder and settings of its own, whatever the environment has."""

    def __init__(self, home, logs=None, **settings):
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.logs = home, logs or home
        ours = ("FORELABEL_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env = {**inherited, "FORELABEL_HOME": str(home), "PYTHONPATH": str(ROOT), **settings}

    def run(self, *arguments, check=True):
        done = subprocess.run([*FORELABEL, *map(str, arguments)], env=self.env, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def worker(self, *options):
        alive = self.home / "worker-alive"
        alive.unlink(missing_ok=True)
        return Process([*FORELABEL, "worker", *options], self.logs / "worker.log", alive.exists, env=self.env)

    def server(self, *options):
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        command = [*FORELABEL, "serve", *options, "--host", "127.0.0.1", "--port", port]
        server = Process(command, self.logs / "web.log", lambda: answers(f"{url}/health/"), env=self.env)
        server.url = url
        return server


def answers(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=5).ok


def database_url(connection):
    """For a process that is to share the test's own database."""
    given = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{given['NAME']}"
    return requests.utils.urlparse(os.environ["DATABASE_URL"])._replace(path=given["NAME"]).geturl()
