"""Real Chromium on a live server. `browse(user, path)` gives a signed-in page. Script and CSP errors fail the test."""

import socket
import threading
from contextlib import closing

import pytest
from django.conf import settings
from django.db import connections

from annotator.jobs.embedded import EmbeddedWorker
from annotator.text.scheme_checks import completed
from benchmarks.support.browser import FLAGS, chromium_path
from tests.browser.desk import Desk, address, assigned
from tests.support import need

# Every new window would load the address bar's pop-ups, which are pages of their own, and a spare process.
UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess"
# Chromium reads one such list only, so these are those of Playwright's that bear on our pages.
UNWANTED = "PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync,HttpsUpgrades,MediaRouter,OptimizationHints"
LEAN = [f"--disable-features={UNUSED},{UNWANTED}", "--disable-gpu"]


@pytest.fixture(scope="package")
def chromium():
    from playwright.sync_api import sync_playwright

    path = chromium_path()
    need(path, "install Chromium, or name it in CHROMIUM")
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=path, args=[*FLAGS, *LEAN])
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture(scope="session")
def _site(live_server):
    live_server.thread.httpd.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or answers lag 40 ms
    return live_server.thread.httpd.get_app()


@pytest.fixture
def _quiet_server(live_server, _site, transactional_db):
    """A closing page sends its last request. On PostgreSQL, emptying the tables beside that can deadlock."""
    answers, over = [], threading.Event()

    def answer(environ, start_response):
        answers.append(answered := threading.Event())
        try:
            if over.is_set():
                start_response("503 Service Unavailable", [])
                return []
            with closing(_site(environ, start_response)) as response:
                return list(response)
        finally:
            answered.set()

    live_server.thread.httpd.set_app(answer)
    yield
    over.set()
    for answered in answers:
        answered.wait(10)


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
