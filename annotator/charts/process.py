"""Draws charts in a process of its own, which ends when it has not been needed for a while.

Python cannot unload a library, and matplotlib would double the size of an idle web server.
"""

import atexit
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from annotator.charts.kinds import Chart
from annotator.idle import WhenIdle

IDLE_SECONDS = 60


class DrawingProcess:
    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._turn = threading.RLock()
        self._idle = WhenIdle(idle_seconds, self.stop)

    def svg(self, chart: Chart) -> str:
        with self._turn:
            if self.process is None or self.process.poll() is not None:
                self.stop()
                # -P keeps the current folder off the import path. In a session of its own, Ctrl+C passes it by.
                command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
                self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            assert self.process.stdin and self.process.stdout
            try:
                pickle.dump(chart, self.process.stdin)
                self.process.stdin.flush()
                drawn = pickle.load(self.process.stdout)
            except BaseException:
                self.stop()
                raise
            self._idle.postpone()
            return drawn

    def stop(self) -> None:
        with self._turn:
            if self.process:
                self.process.kill()
                self.process.communicate()
                self.process = None


def _serve() -> None:
    """Draws each chart that comes down the pipe until that closes, as it does when the server dies.

    An error ends it too, and goes to the server's log.
    """
    from annotator.charts import drawing

    with suppress(EOFError):
        while True:
            pickle.dump(drawing.svg(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


shared = DrawingProcess()
atexit.register(shared.stop)
svg = shared.svg

if __name__ == "__main__":
    _serve()
