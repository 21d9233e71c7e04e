"""Tests on a team server: PostgreSQL, Redis, gunicorn and a Celery worker of one process, reached over HTTP.

The folder shares one installation, so each test makes a project and people of its own.
"""

import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests

from benchmarks.support.client import Client
from benchmarks.support.processes import wait_for
from benchmarks.support.services import program, scratch_folder
from benchmarks.support.team_server import team_server
from tests.support import PASSWORD, need


class Person(Client):
    """Signed in as in a browser, so both pages and the API answer."""

    name: str


class Site:
    def __init__(self, running):
        self.installation, self.address, self.parts = running
        self.admin = self._sign_in("admin", self.installation.run("user", "add", "admin", "--admin").stdout.strip())

    def person(self, name):
        """A new account. Its name gets an ending, since other tests have a "first" too."""
        name = f"{name}-{uuid.uuid4().hex[:6]}"
        return self._sign_in(name, self.admin.post("/api/v1/people/", {"username": name})["url"])

    def project(self, labels=("Disease", "Drug"), **details):
        """Its labels have the ids "1", "2" and so on."""
        details = {"name": f"Trial {uuid.uuid4().hex[:6]}", "labels": list(labels), **details}
        return Project(self, self.admin.post("/api/v1/projects/", details)["slug"])

    def _sign_in(self, name, link):
        person = Person(self.address)
        person.name = name
        assert person.fill_in(urlsplit(link).path, password=PASSWORD)
        return person


class Project:
    """Short ways through the API, as the admin unless a person is named."""

    def __init__(self, site, slug):
        self.site, self.admin, self.slug, self.api = site, site.admin, slug, f"/api/v1/projects/{slug}/"

    def member(self, name, role="annotator"):
        person = self.site.person(name)
        self.admin.post(self.api + "members/", {"username": person.name, "role": role})
        return person

    def upload(self, texts, **options):
        """Returns the numbers of the new batches once they are stored. Pre-annotation may still be going on."""
        lines = "\n".join(json.dumps({"id": uuid.uuid4().hex, "text": text}) for text in texts)
        sent = self.admin.send("POST", self.api + "uploads/", files={"files": ("texts.jsonl", lines)}, data=options)
        return wait_for(lambda: self.admin.get(f"{self.api}uploads/{sent.json()['id']}/")["outcome"])["batches"]

    def assign(self, batches, *people, **plan):
        """To all of the people, with no control share. Returns the ids of the assignments."""
        plan = {"per_document": None, "control_percent": 0, **plan}
        plan |= {"batches": batches, "people": [person.name for person in people]}
        return [made["id"] for made in self.admin.post(self.api + "assignments/", plan)["made"]]

    def sync(self, person, assignment, **exchange):
        return person.post(f"{self.api}assignments/{assignment}/sync/", exchange)

    def open(self, person, assignment):
        """All of the assignment's worksheets, once they are ready."""
        ids = [number for number, _ in self.sync(person, assignment, overview=True)["overview"]["outline"]]
        wait_for(lambda: not self.sync(person, assignment, want=ids)["unready"])
        return self.sync(person, assignment, want=ids)["worksheets"]

    def save(self, person, assignment, sheet, kind="submit", **change):
        """Sends one change, keeps the worksheet's revision up to date, and returns the outcome."""
        change = {"id": uuid.uuid4().hex, "worksheet": sheet["id"], "revision": sheet["revision"], **change}
        [outcome] = self.sync(person, assignment, changes=[{"kind": kind, **change}])["outcomes"]
        sheet["revision"] = outcome["revision"]
        return outcome

    def jobs(self, *states):
        return [job for job in self.admin.get(self.api + "jobs/", limit=1000)["results"] if job["state"] in states]

    def wait_for_jobs(self):
        wait_for(lambda: not self.jobs("queued", "running"))


@pytest.fixture(scope="session")
def site_of():
    """The same short ways on an installation that a test starts for itself."""
    return Site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    need(program("initdb") and program("redis-server"), "install PostgreSQL and Redis")
    with scratch_folder() as disk, team_server(disk, tmp_path_factory.mktemp("logs"), "--concurrency=1") as running:
        yield Site(running)


@pytest.fixture
def at_once():
    """Calls functions at the same moment, a thread each. Returns what each returned, or its refused response."""

    def call(*actions):
        start = threading.Barrier(len(actions))

        def act(action):
            start.wait()
            try:
                return action()
            except requests.HTTPError as refusal:
                return refusal.response

        with ThreadPoolExecutor(len(actions)) as threads:
            return list(threads.map(act, actions))

    return call
