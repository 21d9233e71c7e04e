"""The embedded server: waitress, and a worker in a child process that lives and dies with it."""

import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import waitress
from django.conf import settings
from django.urls import get_resolver

from annotator.errors import InputError
from annotator.jobs.queue import jobs_queued

LOOPBACK = ("127.0.0.1", "localhost", "::1")
THREADS = 8


def serve(host: str, port: int, on_ready: Callable[[str], None], *, demo: bool = False) -> None:
    """Calls `on_ready` with the site's address once it accepts requests, and runs until it is stopped."""
    from annotator.site.wsgi import application

    def marked(environ: dict[str, Any], start_response: Any) -> Any:
        environ["forelabel.demo"] = demo
        return application(environ, start_response)

    if host not in LOOPBACK and not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS = ["*"]  # asked to listen beyond this computer, under names that we cannot know
    try:
        server: Any = waitress.create_server(
            marked, host=host, port=port, threads=THREADS, max_request_body_size=settings.MAX_UPLOAD_BYTES + (1 << 20)
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if not settings.REDIS_URL:
        threading.Thread(target=_keep_worker, daemon=True).start()
    get_resolver().reverse_dict  # noqa: B018 (loads the views now, not during the first request)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    on_ready(settings.PUBLIC_URL or f"http://{name}:{port or server.effective_port}")
    server.run()


def _keep_worker() -> None:
    """A byte on the child's input says that a job is waiting. The child stops when that input closes."""
    queued = threading.Event()
    jobs_queued.connect(lambda **signal: queued.set(), weak=False)
    while True:
        command = [sys.executable, "-m", "annotator.site.cli", "worker", "--child"]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)
        assert worker.stdin is not None
        while worker.poll() is None:
            if queued.wait(1):
                queued.clear()
                with suppress(OSError):
                    worker.stdin.write(b".")
