"""Counts the keys, clicks and drags of each correction, by making it and reading the export."""

from typing import NamedTuple

from playwright.sync_api import Browser

from annotator import formats
from annotator.text import Document, Label, Scheme, Span
from benchmarks.peers.stages.pages import opened
from benchmarks.peers.tools.peer import Peer
from benchmarks.peers.tools.tool import Hand, Tool
from benchmarks.support.browser import chromium
from benchmarks.support.workloads import SCHEME


class Correction(NamedTuple):
    document: Document
    scheme: Scheme
    result: set[tuple[str, str]]  # each annotation's quote and label


TRIP = Document("trip", "we saw Paris and then Berlin today", (Span(7, 12, "PLACE"),))
NOTE = Document(
    "note",
    "takes aspirin at 100mg and then ramipril at 5mg and now has a cough",
    (Span(6, 13, "Drug"), Span(17, 22, "Dose"), Span(32, 40, "Drug"), Span(44, 47, "Dose"), Span(62, 67, "Sign")),
)
MARKED = {(span.quote(NOTE.text), span.label) for span in NOTE.spans}
SPAN_LABELS = Label("Drug"), Label("Dose"), Label("Sign")
RELATIONS = (
    Label(name, key=key, kind="relation", heads=("Drug",), tails=(tail,))
    for name, key, tail in (("Has dose", "d", "Dose"), ("Treats", "t", "Sign"), ("Causes", "c", "Sign"))
)
LINKS = Scheme((*SPAN_LABELS, *RELATIONS))
CATEGORIES = Scheme(
    (*SPAN_LABELS, Label("Routine", key="r", kind="category"), Label("Side effect", key="s", kind="category"))
)
CORRECTIONS = {
    "add": Correction(TRIP, SCHEME, {("Paris", "PLACE"), ("Berlin", "ORG")}),
    "add two": Correction(TRIP, SCHEME, {("Paris", "PLACE"), ("Berlin", "ORG"), ("today", "ORG")}),
    "re-label": Correction(TRIP, SCHEME, {("Paris", "ORG")}),
    "resize": Correction(TRIP, SCHEME, {("Paris and", "PLACE")}),
    "remove": Correction(TRIP, SCHEME, set()),
    "link": Correction(NOTE, LINKS, MARKED | {("aspirin → 100mg", "Has dose")}),
    "link two": Correction(NOTE, LINKS, MARKED | {("aspirin → 100mg", "Has dose"), ("ramipril → 5mg", "Has dose")}),
    "link and choose": Correction(NOTE, LINKS, MARKED | {("ramipril → cough", "Causes")}),
    "categorise": Correction(NOTE, CATEGORIES, MARKED | {("", "Side effect")}),
}
PAUSE_MS = 600


def measure(tool: Tool) -> dict[str, float]:
    with chromium() as browser:
        return {"go on": len(tool.GO_ON)} | {name: _gestures_to(name, tool, browser) for name in CORRECTIONS}


def _gestures_to(name: str, tool: Tool, browser: Browser) -> int:
    document, scheme, wanted = CORRECTIONS[name]
    project = tool.create(name, scheme)
    tool.load(project, tool.file_of(project, [document]))
    tool.give_to_lead(project)
    with opened(browser, tool, project, document) as (page, _):
        gestures = tool.gestures(Hand(page, tool.TEXT))[name]
        for gesture in (*gestures, lambda: page.keyboard.press(tool.GO_ON[0])):
            page.wait_for_timeout(PAUSE_MS)
            gesture()
        page.wait_for_timeout(2 * PAUSE_MS)
    readings = {"its export": tool.exported(tool.export(project))}
    if isinstance(tool, Peer):
        readings["its export as Forelabel reads it"] = list(formats.read(tool.export_file(project)))
    for reading, [saved] in readings.items():
        if (made := {(one.quote(saved.text), one.label) for one in saved.annotations.all}) != wanted:
            raise RuntimeError(f"To {name} in {tool.TITLE} gave {made} in {reading}.")
    return len(gestures)
