"""The labelling page in Chromium: opened with an empty cache, and then from one document to the next. Medians."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import Browser, Page

from annotator.text import Document
from benchmarks.peers.tools.tool import Project, Tool
from benchmarks.support import workloads
from benchmarks.support.browser import chromium, new_page, seconds_after_keys, seconds_to_open
from benchmarks.support.figures import say

OPENINGS, STEPS, READING_MS = 3, 11, 500
SCRIPT_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => /\\.js(\\?|$)/.test(name)).reduce((sum, script) => sum + script.encodedBodySize, 0)"""


def measure(tool: Tool) -> dict[str, float]:
    figures = {}
    with chromium() as browser:
        for name, (first, *others) in {
            "W1": list(workloads.queries(STEPS + 1)),
            "W2": list(workloads.abstracts(STEPS + 1)),
            "W3": [workloads.long_text()],
            "W4": list(workloads.linked_abstracts(STEPS + 1)),
        }.items():
            openings = []
            for _ in range(OPENINGS):
                with opened(browser, tool, tool.projects[name], first) as (page, seconds):
                    openings.append(seconds)
                    if others and len(openings) == OPENINGS:
                        figures[f"go on {name}"] = median(_seconds_to_go_on(page, tool, other) for other in others)
                        figures["JavaScript"] = page.evaluate(SCRIPT_BYTES) / 1000
            figures[f"cold page {name}"] = median(openings)
    return figures


@contextmanager
def opened(browser: Browser, tool: Tool, project: Project, first: Document) -> Iterator[tuple[Page, float]]:
    with new_page(browser, tool.lead) as page:
        page.add_init_script(tool.BEFORE_PAGE or ";")
        yield page, seconds_to_open(page, tool.labelling_page(project), tool.shows(first))


def _seconds_to_go_on(page: Page, tool: Tool, document: Document) -> float:
    page.wait_for_timeout(READING_MS)
    try:
        return seconds_after_keys(page, tool.GO_ON, tool.shows(document))
    except TimeoutError:
        say(f"  {tool.TITLE} never showed {document.id} with its spans")
        return math.inf
