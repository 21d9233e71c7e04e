"""Simulated annotators who work over HTTP as the workspace does, and the project that they work in."""

import http.client
import json
import random
import re
import subprocess
import sys
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from annotator.text import Document
from benchmarks.support import workloads
from benchmarks.support.client import Client
from benchmarks.support.installation import Installation
from benchmarks.support.processes import ROOT, wait_for

PROJECT = "/api/v1/projects/crowd/"
CSRF = "c" * 32
RETRY_SECONDS = 0.25


class Annotator(threading.Thread):
    """Makes one edit in each document and finishes it, as two requests. What fails is sent again unchanged.

    With the id of a `relation` label, they first link two spans. Their edit then often removes an end of that link.
    """

    def __init__(
        self, address: str, session: str, assignment: int, pause: float, stop: threading.Event, relation: str = ""
    ) -> None:
        super().__init__(daemon=True)
        self._relation = relation
        self._http = http.client.HTTPConnection(urlsplit(address).netloc, timeout=20)
        self._path, self._pause, self._done = f"{PROJECT}assignments/{assignment}/sync/", pause, stop
        self._chance = random.Random(assignment)
        self._headers = {
            "Content-Type": "application/json",
            "Cookie": f"forelabel_session={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
        }
        self.saves: list[tuple[float, float]] = []  # when it was acknowledged, and how long that took
        self.acknowledged: list[str] = []
        self.failed = self.refused = 0

    def run(self) -> None:
        self._done.wait(self._chance.uniform(0, self._pause))
        ids = [number for number, _ in self._send({"overview": True})["overview"]["outline"]]
        [sheet] = self._send({"want": ids[:1]})["worksheets"]
        for following in ids[1:]:
            for edit in (*self._a_link(sheet), _an_edit(sheet)):
                if self._thinks():
                    return
                sheet["revision"] = self._save(sheet, kind="edit", edits=[edit])["outcomes"][0]["revision"]
            if self._thinks():
                return
            [sheet] = self._save(sheet, [following], kind="submit")["worksheets"][-1:]

    def _a_link(self, sheet: dict[str, Any]) -> list[dict[str, Any]]:
        ends = [[span.get("fragments") or [[span["start"], span["end"]]], span["label"]] for span in sheet["spans"]]
        if not self._relation or len(ends) < 2:
            return []
        if sheet.get("relations"):  # the learner has suggested it
            return [{"of": "relation", "before": sheet["relations"][0]}]
        return [{"of": "relation", "after": {"label": self._relation, "head": ends[-2], "tail": ends[-1]}}]

    def _thinks(self) -> bool:
        return self._done.wait(self._chance.expovariate(1 / self._pause))

    def _save(self, sheet: dict[str, Any], want: Iterable[int] = (), **change: Any) -> Any:
        change |= {"id": uuid.uuid4().hex, "worksheet": sheet["id"], "revision": sheet["revision"], "active_ms": 1000}
        started = time.monotonic()
        reply = self._send({"changes": [change], "want": list(want)})
        self.saves.append((now := time.monotonic(), now - started))
        if reply["outcomes"][0]["status"] in ("applied", "duplicate"):
            self.acknowledged.append(change["id"])
        else:
            self.refused += 1
        return reply

    def _send(self, body: dict[str, Any]) -> Any:
        while True:
            try:
                self._http.request("POST", self._path, json.dumps(body).encode(), self._headers)
                response = self._http.getresponse()
                content = response.read()
                if response.status == 200:
                    return json.loads(content)
            except (OSError, http.client.HTTPException):
                self._http.close()
            self.failed += 1
            time.sleep(RETRY_SECONDS)


def _an_edit(sheet: dict[str, Any]) -> dict[str, Any]:
    if sheet["spans"]:
        return {"before": sheet["spans"][0], "after": None}
    start, end = next(re.finditer(r"\S+", sheet["text"])).span()
    return {"before": None, "after": {"start": start, "end": end, "label": "1"}}


class Crowd:
    """A `pubmed-queries` project with its default settings, so the learner and the figures are at work too."""

    def __init__(self, installation: Installation, address: str, people: int, documents_each: int = 0) -> None:
        enrol = [sys.executable, "-m", "benchmarks.support.crowd", str(people)]
        made = subprocess.run(enrol, cwd=ROOT, env=installation.env, capture_output=True, check=True)
        token, *self._sessions = made.stdout.decode().split()
        self.address, self.lead = address, Client(address)
        self.lead.http.headers["Authorization"] = f"Token {token}"
        self.annotators: list[Annotator] = []
        self.imported = 0
        self._assignments: dict[str, int] = {}
        if people:
            self.finish_import(self.start_import(workloads.pubmed_queries(people * documents_each), documents_each))
            names = [f"Simulated {number}" for number in range(people)]
            plan = {"batches": list(range(1, people + 1)), "people": names}
            self._assignments = {
                a["annotator"]: a["id"] for a in self.lead.post(PROJECT + "assignments/", plan)["made"]
            }

    def start_import(self, documents: Iterable[Document], batch_size: int = 200) -> int:
        lines = [json.dumps({"id": f"d{n}", "text": d.text}) for n, d in enumerate(documents, self.imported)]
        self.imported += len(lines)
        files = {"files": ("documents.jsonl", "\n".join(lines))}
        return self.lead.send("POST", PROJECT + "uploads/", files=files, data={"batch_size": batch_size}).json()["id"]

    def is_stored(self, upload: int) -> bool:
        return self.lead.get(f"{PROJECT}uploads/{upload}/")["outcome"] is not None

    def finish_import(self, upload: int, seconds: float = 300) -> None:
        """Returns once it is stored and pre-annotated."""
        wait_for(lambda: self.is_stored(upload) and not self.jobs("queued", "running") & {"import", "suggest"}, seconds)

    def jobs(self, *states: str) -> set[str]:
        """The kinds of the latest jobs in these states."""
        return {job["kind"] for state in states for job in self.lead.get("/api/v1/jobs/", state=state)["results"]}

    @contextmanager
    def working(self, pause: float, relation: str = "") -> Iterator[None]:
        """Each annotator thinks for `pause` seconds on average before each request."""
        stop = threading.Event()
        self.annotators = [
            Annotator(self.address, session, self._assignments[f"Simulated {number}"], pause, stop, relation)
            for number, session in enumerate(self._sessions)
        ]
        for annotator in self.annotators:
            annotator.start()
        try:
            yield
            if not all(annotator.is_alive() for annotator in self.annotators):
                raise RuntimeError("An annotator broke down, or ran out of documents.")
        finally:
            stop.set()
            for annotator in self.annotators:
                annotator.join(30)

    def saves(self, since: float = 0) -> list[float]:
        return [took for annotator in self.annotators for at, took in annotator.saves if at >= since]

    @property
    def errors(self) -> int:
        return sum(annotator.failed + annotator.refused for annotator in self.annotators)

    def exported(self, layer: str) -> list[Any]:
        answer = self.lead.send("GET", PROJECT + "export/", params={"layer": layer})
        return list(map(json.loads, answer.content.splitlines()))

    def missing_and_doubled(self) -> tuple[int, int]:
        """Of the changes that the server acknowledged, by its exported log."""
        logged = Counter(event["change"] for event in self.exported("log") if event["kind"] != "derived")
        counts = [logged[change] for annotator in self.annotators for change in annotator.acknowledged]
        return counts.count(0), sum(count > 1 for count in counts)


def _enrol(count: int) -> None:
    """Prints the admin's token and each annotator's session. Signing in 200 people would take a minute of hashing."""
    from forelabel.cli.installation import load_django

    load_django()
    from django.db import transaction
    from django.test import Client as Browser

    from annotator.actions import accounts, people, projects

    with transaction.atomic():
        admin = people.create_user("Admin", admin=True)
        project = projects.create_project(admin, slug="crowd", preset="pubmed-queries")
        print(accounts.new_token(admin, name="benchmark")[1])
        for number in range(count):
            (browser := Browser()).force_login(user := people.create_user(f"Simulated {number}", simulated=True))
            people.add_member(project, user)
            print(browser.session.session_key)


if __name__ == "__main__":
    _enrol(int(sys.argv[1]))
