"""Chromium, confined to this computer, and a stopwatch that runs inside the page."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.support.client import Client

FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    *("--no-first-run", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
# The box of the nth occurrence of some characters in the active document.
BOX = """([sought, nth]) => {
  const nodes = [...document.querySelectorAll(".active .words")].flatMap((words) => [...words.childNodes]);
  for (const node of nodes.filter((node) => node instanceof Text))
    for (let at = -1; (at = node.data.indexOf(sought, at + 1)) >= 0; )
      if (nth-- === 0) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + sought.length);
        return range.getBoundingClientRect().toJSON();
      }
}"""
# Gives the milliseconds from the first key, or else from the navigation, to the end of the first frame that passes.
_STOPWATCH = """window.stopwatch = new Promise((resolve) => {
  let since = 0;
  addEventListener("keydown", (event) => (since ||= event.timeStamp), { capture: true });
  const afterFrame = new MessageChannel();
  afterFrame.port1.onmessage = () => resolve(performance.now() - since);
  const look = () => (CONDITION ? afterFrame.port2.postMessage(0) : requestAnimationFrame(look));
  requestAnimationFrame(look);
  setTimeout(() => resolve(null), PATIENCE);
}); undefined"""


def chromium_path() -> str | None:
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path(), args=FLAGS) as it:
        yield it


@contextmanager
def new_page(browser: Browser, person: Client) -> Iterator[Page]:
    """With an empty cache, and signed in as that person."""
    with browser.new_context(
        base_url=person.address, viewport={"width": 1440, "height": 900}, service_workers="block"
    ) as context:
        context.add_cookies(
            [{"name": c.name, "value": c.value or "", "url": person.address} for c in person.http.cookies]
        )
        yield context.new_page()


def seconds_to_open(page: Page, path: str, condition: str) -> float:
    """From the start of the navigation until the JavaScript expression holds and is painted."""
    page.add_init_script(_stopwatch(condition, 60))
    page.goto(path, wait_until="commit")
    return _reading(page, condition)


def seconds_after_keys(page: Page, keys: list[str], condition: str) -> float:
    """From the first of the keys until the JavaScript expression holds and is painted."""
    if page.evaluate(condition):
        raise RuntimeError(f"This holds before any key is pressed: {condition}")
    page.evaluate(_stopwatch(condition, 5))
    for key in keys:
        page.keyboard.press(key)
    return _reading(page, condition)


def _stopwatch(condition: str, patience_seconds: int) -> str:
    return _STOPWATCH.replace("PATIENCE", str(patience_seconds * 1000)).replace("CONDITION", f"({condition})")


def _reading(page: Page, condition: str) -> float:
    milliseconds = page.evaluate("window.stopwatch")
    if milliseconds is None:
        raise TimeoutError(f"{page.url} never came to this: {condition[:500]}")
    return milliseconds / 1000
