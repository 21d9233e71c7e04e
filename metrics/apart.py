"""Runs a function in a helper process, which ends when it has not been needed for a while.

Python cannot unload a library, and matplotlib and scipy would more than double the size of an idle web server.
"""

import atexit
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from metrics.idle import WhenIdle

IDLE_SECONDS = 60
Result = TypeVar("Result")


class Helper:
    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._turn = threading.RLock()
        self._idle = WhenIdle(idle_seconds, self.stop)

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """The function is one of a module that needs no Django. What it takes and gives is pickled."""
        with self._turn:
            if self.process is None or self.process.poll() is not None:
                self.stop()
                # -P keeps the current folder off the import path. In a session of its own, Ctrl+C passes it by.
                command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
                self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            assert self.process.stdin and self.process.stdout
            try:
                pickle.dump((function, arguments), self.process.stdin)
                self.process.stdin.flush()
                result = pickle.load(self.process.stdout)
            except BaseException:
                self.stop()
                raise
            self._idle.postpone()
            return result

    def stop(self) -> None:
        with self._turn:
            if self.process:
                self.process.kill()
                self.process.communicate()
                self.process = None


def _serve() -> None:
    """Until the pipe closes, as it does when the server dies. An error ends it too, and goes to the server's log."""
    with suppress(EOFError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(function(*arguments), sys.stdout.buffer)
            sys.stdout.buffer.flush()


helper = Helper()
atexit.register(helper.stop)

if __name__ == "__main__":
    _serve()
