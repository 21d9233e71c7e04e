import compileall
import json
import re
import sysconfig
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from annotator import formats
from annotator.formats.writing.relations import links_of
from annotator.text import Document, Scheme
from annotator.text.annotations import Kind
from benchmarks.peers.tools.tool import Gesture, Hand, Place, Project, Servers, Tool
from benchmarks.support.client import Client
from benchmarks.support.installation import PASSWORD, Installation
from benchmarks.support.processes import ROOT, wait_for
from benchmarks.support.workloads import SCHEME

API = "/api/v1/projects"
SUGGESTED: dict[Kind, str] = {
    "span": "suggestions",
    "relation": "suggested_relations",
    "category": "suggested_categories",
}


class Forelabel(Tool):
    TITLE = "Forelabel"
    TEXT = ".worksheet.active .words"
    SHOWN_LABELS = "[...document.querySelectorAll('.worksheet.active .tag')].map(e => e.textContent)"
    SHOWN_LINKS = "document.querySelectorAll('.statement').length"
    GO_ON = ["Enter"]

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.installation = Installation(place.data, DATABASE_URL=place.postgres, REDIS_URL=place.redis)

    @classmethod
    def install(cls, programs: Path) -> None:
        apps = [ROOT / app for app in ("annotator", "preannotate", "metrics", "curation", "forelabel")]
        for folder in (*apps, sysconfig.get_path("purelib")):
            compileall.compile_dir(folder, quiet=2)

    @contextmanager
    def serving(self) -> Iterator[Servers]:
        with ExitStack() as stack:
            self.web = stack.enter_context(self.installation.server())
            yield [self.web, stack.enter_context(self.installation.worker())] if self.place.redis else [self.web]

    def sign_in_lead(self) -> None:
        self.lead = self.installation.sign_up(self.web, "lead", "--admin")

    def create(self, title: str, scheme: Scheme = SCHEME) -> Project:
        project = self.lead.post(f"{API}/", {"name": title})["slug"]
        for label in scheme.labels:
            self.lead.post(f"{API}/{project}/labels/", msgspec.json.decode(msgspec.json.encode(label)))
        return project

    def create_from_preset(self, preset: str) -> Project:
        return self.lead.post(f"{API}/", {"preset": preset})["slug"]

    def file_of(self, project: Project, documents: Sequence[Document], finished: bool = False) -> bytes:
        lines = (document.replace(relations=links_of(document)) for document in documents)  # type: ignore[arg-type]
        return msgspec.json.Encoder().encode_lines(lines)

    def load(self, project: Project, file: bytes, finished: bool = False) -> None:
        """The upload page's form, without the preview; then that page and the batches, as they keep looking."""
        options = {"data": {"spans_as": "annotations" if finished else "suggestions"}, "allow_redirects": False}
        sent = self.lead.send("POST", f"/p/{project}/upload/", files={"files": ("data.jsonl", file)}, **options)
        wait_for(lambda: self.lead.send("GET", sent.headers["Location"], allow_redirects=False).is_redirect)
        wait_for(lambda: "data-live" not in self.lead.send("GET", f"/p/{project}/batches/").text)

    def pre_annotated(self, project: Project) -> int:
        batches = self.lead.get(f"{API}/{project}/batches/", limit=1000)["results"]
        return sum(batch["pre_annotated"] for batch in batches)

    def export(self, project: Project) -> bytes:
        page = f"/p/{project}/export/"
        self.lead.send("POST", page, data={"layer": "annotations", "to": "jsonl"}, allow_redirects=False)
        listed = wait_for(lambda: "data-live" not in (text := self.lead.send("GET", page).text) and text)
        [latest, *_] = re.findall(rf'href="({page}\d+/)"', listed)
        return self.lead.send("GET", latest).content

    def exported(self, file: bytes) -> list[Document]:
        (path := self.place.data / "export.jsonl").write_bytes(file)
        return list(formats.read(path))

    def stored(self, project: Project) -> Counter[Kind]:
        """Of suggestions, which a lead sees only until they are given the documents to label."""
        counts: Counter[Kind] = Counter()
        for offset in range(0, self.listed(project), 100):
            for document in self.lead.get(f"{API}/{project}/documents/", limit=100, offset=offset)["results"]:
                counts.update({kind: len(document[field]) for kind, field in SUGGESTED.items()})
        return counts

    def listed(self, project: Project, search: str = "") -> int:
        return self.lead.get(f"{API}/{project}/documents/", limit=30, q=search)["count"]

    def index(self, project: Project) -> None:
        """Has the search page's index made, as its first search would."""
        job = self.lead.post(f"{API}/{project}/concordance/index/", {})["job"]
        wait_for(lambda: job not in [one["id"] for one in self._jobs(project)], 600)

    def with_word(self, project: Project, word: str) -> int:
        """As `listed`, by the search page's index: the first 30 mentions, and the number of all their documents."""
        return self.lead.get(f"{API}/{project}/concordance/", limit=30, q=word, exact=True)["counts"]["documents"]

    def give_to_lead(self, project: Project) -> None:
        self._assign(project, [1], ["lead"])

    def team(self, project: Project, names: Sequence[str]) -> list[Client]:
        invitation = urlsplit(self.lead.post(f"{API}/{project}/invitations/", {"people": len(names)})["url"]).path
        people = [Client(self.web.url) for _ in names]
        for person, name in zip(people, names, strict=True):
            person.fill_in(invitation, username=name, password=PASSWORD)
        self._assign(
            project, [batch["number"] for batch in self.lead.get(f"{API}/{project}/batches/")["results"]], names
        )
        return people

    def _assign(self, project: Project, batches: list[int], names: Sequence[str]) -> None:
        """Returns once the learner has looked at the new work, since until then its page has no documents."""
        self.lead.post(f"{API}/{project}/assignments/", {"batches": batches, "people": names, "control_percent": 0})
        wait_for(lambda: all(job["kind"] != "learn" for job in self._jobs(project)))

    def _jobs(self, project: Project) -> list[dict[str, Any]]:
        return self.lead.get(f"{API}/{project}/jobs/")["results"]

    def work(self, person: Client, project: Project, positions: range) -> Iterator[int]:
        """The workspace's one request: it submits this document, with one edit, and fetches another to hold ahead."""
        for page in self._pages(person, project):
            found = re.search(r'<script id="start"[^>]*>(.*?)</script>', person.send("GET", page).text)
            assert found
            start = json.loads(found[1])
            held = {sheet["id"]: sheet for sheet in start["worksheets"]}
            to_do = [sheet for sheet, state in start["overview"]["outline"] if state != "finished"]
            for done, sheet in enumerate(to_do):
                want = to_do[done + start["ahead"] + 1 :][:1]
                asked = {"owner": start["owner"], "changes": _edit_and_submit(held.pop(sheet)), "want": want}
                reply = person.post(start["urls"]["sync"], asked | {"overview": False})
                if [outcome["status"] for outcome in reply["outcomes"]] != ["applied", "applied"]:
                    raise RuntimeError(f"Forelabel did not save: {reply['outcomes']}")
                held |= {fetched["id"]: fetched for fetched in reply["worksheets"]}
                yield sheet

    def labelling_page(self, project: Project) -> str:
        return self._pages(self.lead, project)[0]

    def _pages(self, person: Client, project: Project) -> list[str]:
        return [f"/p/{project}/work/{share['id']}/" for share in person.get(f"{API}/{project}/assignments/")["results"]]

    def gestures(self, hand: Hand) -> dict[str, list[Gesture]]:
        name = hand.page.locator(".tag").nth
        return {
            "add": [lambda: hand.select("Berlin"), lambda: hand.press("9")],
            "add two": [lambda: hand.press("9"), lambda: hand.select("Berlin"), lambda: hand.select("today")],
            "re-label": [lambda: hand.click("Paris"), lambda: hand.press("9")],
            "resize": [lambda: hand.click("Paris"), lambda: hand.pull(".handle.end", "and")],
            "remove": [lambda: hand.click("Paris", button="right")],
            "link": [lambda: hand.drop(name(0), "100mg")],
            "link two": [lambda: hand.drop(name(0), "100mg"), lambda: hand.drop(name(2), "5mg")],
            "link and choose": [lambda: hand.drop(name(2), "cough"), lambda: hand.press("c")],
            "categorise": [lambda: hand.press("s")],
        }


def _edit_and_submit(sheet: dict[str, Any]) -> list[dict[str, Any]]:
    """Re-labels the first span, or adds one where the learner has left none."""
    before = sheet["spans"][0] if sheet["spans"] else None
    span = before or {"start": 0, "end": 1, "label": "1"}
    relabel = {"before": before, "after": span | {"label": "2" if span["label"] == "1" else "1"}}
    common = {"worksheet": sheet["id"], "at": datetime.now(UTC).isoformat(), "active_ms": 1000}
    edit = {"kind": "edit", "gesture": "relabel keys", "edits": [relabel], "revision": sheet["revision"]}
    submit = {"kind": "submit", "edits": [], "revision": sheet["revision"] + 1}
    return [common | change | {"id": uuid.uuid4().hex} for change in (edit, submit)]
