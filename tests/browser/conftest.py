"""Real Chromium on a live server. `browse(user, path)` gives a signed-in page. Script and CSP errors fail the test."""

import threading
import time

import pytest
from django.conf import settings
from django.core.signals import request_finished, request_started
from django.db import connections

from annotator.jobs.embedded import EmbeddedWorker
from annotator.text.scheme_checks import completed
from benchmarks.support.browser import FLAGS, chromium_path
from tests.browser.desk import Desk, address, assigned
from tests.support import need


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    path = chromium_path()
    need(path, "install Chromium, or name it in CHROMIUM")
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def _quiet_server(transactional_db):
    """A closing page sends its last request. On PostgreSQL, emptying the tables beside that can deadlock."""
    answering, seen_at = set(), [0.0]

    def note(signal, **_):
        (answering.add if signal is request_started else answering.discard)(threading.current_thread())
        seen_at[0] = time.monotonic()

    request_started.connect(note)
    request_finished.connect(note)
    yield
    closed_at = time.monotonic()
    while time.monotonic() < closed_at + 10 and (
        any(thread.is_alive() for thread in answering.copy() - {threading.current_thread()})
        or time.monotonic() < max(closed_at, seen_at[0]) + 0.25
    ):
        time.sleep(0.02)
    request_started.disconnect(note)
    request_finished.disconnect(note)


@pytest.fixture
def browse(chromium, live_server, _quiet_server, pages_as):
    contexts, faults = [], []

    def open_page(user, path=None, **options):
        options = {"viewport": {"width": 1440, "height": 900}, **options}
        contexts.append(context := chromium.new_context(base_url=live_server.url, **options))
        context.set_default_timeout(20_000)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        if user:
            session = pages_as(user).cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def worker(transactional_db):
    """The embedded worker, for as long as the test runs."""
    running = EmbeddedWorker()
    running.start()
    yield running
    running.stop()


@pytest.fixture
def desk(browse, project, first):
    """Opens the first annotator's workspace on these documents."""

    def open_on(*documents, condition="assisted", **options):
        [assignment] = assigned(project, [first], *documents, condition=condition)
        return Desk(browse(first, address(assignment), **options), assignment)

    return open_on


@pytest.fixture
def relabel(project):
    """Gives the project other labels than the usual three."""

    def use(*labels):
        project.scheme = completed(labels)
        project.save()

    return use
