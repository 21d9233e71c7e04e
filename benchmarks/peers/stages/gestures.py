"""Counts the keys, clicks and drags of each correction, by making it and reading the export."""

from annotator.text import Document, Span
from benchmarks.peers.stages.pages import opened
from benchmarks.peers.tools.tool import Hand, Tool
from benchmarks.support.browser import chromium

DOCUMENT = Document("trip", "we saw Paris and then Berlin today", (Span(7, 12, "PLACE"),))
RESULTS = {
    "add": {("Paris", "PLACE"), ("Berlin", "ORG")},
    "add two": {("Paris", "PLACE"), ("Berlin", "ORG"), ("today", "ORG")},
    "re-label": {("Paris", "ORG")},
    "resize": {("Paris and", "PLACE")},
    "remove": set(),
}
PAUSE_MS = 600


def measure(tool: Tool) -> dict[str, float]:
    counts: dict[str, float] = {"go on": len(tool.GO_ON)}
    with chromium() as browser:
        for correction, wanted in RESULTS.items():
            project = tool.create(correction)
            tool.load(project, tool.file_of([DOCUMENT]))
            tool.give_to_lead(project)
            with opened(browser, tool, project, DOCUMENT) as (page, _):
                gestures = tool.gestures(Hand(page, tool.TEXT))[correction]
                for gesture in (*gestures, lambda: page.keyboard.press(tool.GO_ON[0])):
                    page.wait_for_timeout(PAUSE_MS)
                    gesture()
                page.wait_for_timeout(2 * PAUSE_MS)
            [saved] = tool.exported(tool.export(project))
            if (made := {(span.quote(saved.text), span.label) for span in saved.spans}) != wanted:
                raise RuntimeError(f"To {correction} in {tool.TITLE} gave {made}.")
            counts[correction] = len(gestures)
    return counts
