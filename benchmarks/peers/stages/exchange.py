"""A check, with no figures: Forelabel's exports open in a peer, and come back from it whole."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from playwright.sync_api import Browser

from annotator import formats
from annotator.text import Annotations, Document, Group, Label, Scheme
from annotator.text.annotations import Kind, kind_of
from benchmarks.peers.stages.checks import check_same, check_stored
from benchmarks.peers.tools.peer import Peer
from benchmarks.peers.tools.tool import Tool
from benchmarks.support.browser import chromium, new_page, seconds_to_open
from benchmarks.support.figures import say
from benchmarks.support.installation import Installation
from benchmarks.support.processes import ROOT

DEMO = ROOT / "forelabel" / "demo" / "medication.jsonl"
TRIALS = Path(os.environ.get("FORELABEL_TEST_DATA", ""), "corpora", "trials-es-full.jsonl")


def measure(tool: Tool) -> dict[str, float]:
    assert isinstance(tool, Peer)
    ours = Installation(tool.place.data / "forelabel")
    with chromium() as browser:
        for name, documents in _corpora():
            _there_and_back(name, documents, ours, tool, browser)
            say(f"  {name}: {len(documents)} documents opened in {tool.TITLE}, and came back whole")
    return {}


def _corpora() -> Iterator[tuple[str, list[Document]]]:
    """Each mix of kinds is another shape of file for doccano."""
    notes = list(formats.read(DEMO))
    yield "notes", notes
    yield "notes-without-relations", [note.replace(relations=()) for note in notes]
    yield "notes-categories", [note.replace(spans=(), relations=()) for note in notes]
    if TRIALS.exists():
        yield "trials", sorted(formats.read(TRIALS), key=_first_linked_place)
    else:
        say(f"  trials: not tried, since there is no {TRIALS}")


def _first_linked_place(document: Document) -> int:
    """The page is checked on the first document, so that needs a relation near its top."""
    linked = {end for relation in document.relations for end in relation.ends}
    return min((span.start for span in document.spans if span.key in linked), default=10**9)


def _there_and_back(name: str, documents: list[Document], ours: Installation, peer: Peer, browser: Browser) -> None:
    given, sent, returned = (ours.home / f"{name}-{step}.jsonl" for step in ("given", "sent", "returned"))
    formats.write_to(given, documents, "jsonl", formats.Notices())
    scheme, labels = _scheme_of(documents), ours.home / f"{name}-labels.json"
    labels.write_bytes(msgspec.json.encode({"labels": scheme.labels}))
    _through_a_project(ours, name, given, sent, peer.NAME, "--scheme", labels)
    project = peer.create(name, scheme)
    peer.load(project, sent.read_bytes(), finished=True)
    held = [document.annotated(_only(document, peer.kinds_held(project))) for document in documents]
    check_stored(peer, project, held)
    with new_page(browser, peer.lead) as page:
        seconds_to_open(page, peer.first_document_page(project), peer.shows(held[0]))
    _through_a_project(ours, f"{name}-again", peer.export_file(project), returned, "jsonl")
    check_same(documents, formats.read(returned), f"What came back from {peer.TITLE}")


def _through_a_project(
    ours: Installation, slug: str, source: Path, target: Path, format: str, *options: object
) -> None:
    ours.run("project", "create", slug, *options)
    ours.run("import", slug, source, "--spans-as", "annotations")
    ours.run("export", slug, "--to", format, "-o", target)


def _scheme_of(documents: list[Document]) -> Scheme:
    used = {(one.label, kind_of(one)) for document in documents for one in document.annotations.all}
    groups = {"category": Group("Outcome", one_of=True)}
    return Scheme(tuple(Label(name, kind=kind, group=groups.get(kind, Group())) for name, kind in sorted(used)))


def _only(document: Document, kinds: Sequence[Kind]) -> Annotations:
    return Annotations.of(one for kind in kinds for one in document.annotations.layer(kind))
