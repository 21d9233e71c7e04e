"""The web server: gunicorn on a team server, else waitress with the embedded worker beside it."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.db import connection, connections
from django.urls import get_resolver

from annotator.errors import InputError
from annotator.middleware.guards import FORM_OVERHEAD_BYTES
from forelabel.environment import LOOPBACK
from forelabel.home import note_address
from forelabel.servers.heap import share_one_heap
from forelabel.servers.workers import children_working
from forelabel.unused_extras import as_if_not_installed

WAITRESS_THREADS = 12
GUNICORN_THREADS = 4
MOST_CONNECTIONS = 1000


def serve(host: str, port: int, on_ready: Callable[[str], None], *, demo: bool = False, processes: int = 0) -> None:
    """Calls `on_ready` with the site's address once it accepts requests, and runs until it is stopped."""
    from forelabel.wsgi import application

    share_one_heap()

    def marked(environ: dict[str, Any], start_response: Any) -> Any:
        environ["forelabel.demo"] = demo
        return application(environ, start_response)

    if host not in LOOPBACK and not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS = ["*"]  # asked to listen beyond this computer, under names that we cannot know
    listener = _listen(host, port)
    load_views()
    gc.freeze()  # what is loaded by now stays: the collector need not scan it, nor a fork copy it
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    note_address(settings.HOME, address := f"http://{name}:{listener.getsockname()[1]}")
    on_ready(settings.PUBLIC_URL or address)
    if settings.REDIS_URL and connection.vendor == "postgresql" and sys.platform != "win32":
        _run_gunicorn(marked, listener, processes or min(os.cpu_count() or 1, 4))
    else:
        _run_waitress(marked, listener)


def load_views() -> None:
    """Now, and not during the first request."""
    with as_if_not_installed("jinja2"):
        import django.test  # noqa: F401 (the API's schema imports it)
    get_resolver().reverse_dict  # noqa: B018


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error


def _run_waitress(application: Any, listener: socket.socket) -> None:
    import waitress

    sys.setswitchinterval(0.001)  # how long a save waits, at each query, for a thread that computes
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=WAITRESS_THREADS,
        connection_limit=MOST_CONNECTIONS if sys.platform != "win32" else 500,  # all that its select() can watch
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES,
        clear_untrusted_proxy_headers=False,  # the settings say which of them to believe
    )
    with nullcontext() if settings.REDIS_URL else children_working():
        server.run()


def _run_gunicorn(application: Any, listener: socket.socket, processes: int) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": processes,
        "threads": GUNICORN_THREADS,
        "worker_connections": MOST_CONNECTIONS,
        "keepalive": 75,  # longer than proxies keep theirs, so that we never close one just as it is used
        "graceful_timeout": 8,
        "loglevel": "warning",
        "forwarded_allow_ips": "",  # the settings say which headers to believe
        "control_socket_disable": True,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Any:
            return application

    connections.close_all()  # a connection must not be shared with the forks
    Server().run()
