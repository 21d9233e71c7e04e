import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from benchmarks.support.client import Client
from benchmarks.support.installation import Installation
from benchmarks.support.processes import wait_for

CROWD = 20  # more than a web process has threads


def test_a_silent_sign_on_provider_leaves_the_server_s_threads_to_everyone_else(tmp_path):
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(CROWD))
        silent = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=CROWD))
        issuer = f"http://127.0.0.1:{silent.getsockname()[1]}"
        client = {"FORELABEL_OIDC_CLIENT_ID": "forelabel", "FORELABEL_OIDC_CLIENT_SECRET": "only-for-this-test"}
        web = stack.enter_context(Installation(tmp_path, FORELABEL_OIDC_ISSUER=issuer, **client).server())
        tries = [threads.submit(Client(web.url).send, "GET", "/sign-on/") for _ in range(CROWD)]

        wait_for(lambda: sum(not one.done() for one in tries) <= 2)
        assert all("Try again" in one.result().text for one in tries if one.done())
        assert Client(web.url).get("/ready/")["status"] == "ok"
        silent.setblocking(False)
        calls = 0
        with suppress(BlockingIOError):
            while stack.enter_context(silent.accept()[0]):
                calls += 1
        assert 0 < calls < CROWD / 2
