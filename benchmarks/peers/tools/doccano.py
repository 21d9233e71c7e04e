import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from annotator.text import Document, Span
from benchmarks.peers.tools.peer import Peer
from benchmarks.peers.tools.tool import Gesture, Hand, Place, Project, Servers
from benchmarks.support.client import Client
from benchmarks.support.installation import PASSWORD
from benchmarks.support.processes import run, wait_for
from benchmarks.support.workloads import LABELS


class Doccano(Peer):
    TITLE = NAME = "doccano"
    REQUIREMENTS = ["doccano==1.8.4", "marshmallow<4", "setuptools<80", "numpy<2", "psycopg2-binary", "redis"]
    TEXT = "svg text[id]"
    SHOWN_LABELS = """[...document.querySelectorAll('svg circle + text')]
        .filter(e => e.closest('svg').getBoundingClientRect().y > 0).map(e => e.textContent.trim())"""
    GO_ON = ["Enter", "ArrowRight"]

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._set_up = False
        self.environment |= {
            "DOCCANO_HOME": str(place.data),
            "MEDIA_ROOT": str(place.data / "media"),
            "DATABASE_URL": f"sqlite:///{place.data}/db.sqlite3",
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "STANDALONE": "True",
            "DEBUG": "False",
        }
        if place.postgres:
            self.environment |= {"DATABASE_URL": f"{place.postgres}?sslmode=prefer", "CELERY_BROKER_URL": place.redis}

    @contextmanager
    def serving(self) -> Iterator[Servers]:
        """Its own `webserver` command is the same gunicorn, but listens on every interface."""
        doccano = self.program("doccano")
        if not self._set_up:
            for step in (["init"], ["createuser", "--username", "lead", "--password", PASSWORD]):
                run(doccano, *step, environment=self.environment, folder=self.place.data)
            self._set_up = True
        with self.answering("/v1/health/", self.gunicorn("backend", "config.wsgi"), [doccano, "task"]) as servers:
            yield servers

    def sign_in_lead(self) -> None:
        self.lead = self._signed_in("lead")

    def _signed_in(self, name: str) -> Client:
        person = Client(self.address)
        person.post("/v1/auth/login/", {"username": name, "password": PASSWORD})
        return person

    def create(self, title: str) -> Project:
        # Imported spans belong to the importer: others see them only if annotations are shared.
        kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
        details = {"name": title, "description": title, "collaborative_annotation": True}
        project = self.lead.post("/v1/projects", kind | details)["id"]
        for label, key in zip(LABELS, "1234567890qwetas", strict=True):
            self.lead.post(f"/v1/projects/{project}/span-types", {"text": label, "suffix_key": key})
        return project

    def file_of(self, documents: Sequence[Document], finished: bool = False) -> bytes:
        records = ({"text": d.text, "label": [(s.start, s.end, s.label) for s in d.spans]} for d in documents)
        return "\n".join(map(json.dumps, records)).encode()

    def load(self, project: Project, file: bytes, finished: bool = False) -> None:
        upload = self.lead.send("POST", "/v1/fp/process/", files={"filepond": ("data.jsonl", file)}).text
        columns = {"column_data": "text", "column_label": "label", "encoding": "utf_8"}
        options = {"uploadIds": [upload], "format": "JSONL", "task": "SequenceLabeling", **columns}
        self._finish(self.lead.post(f"/v1/projects/{project}/upload", options)["task_id"])

    def export(self, project: Project) -> bytes:
        path = f"/v1/projects/{project}/download"
        job = self.lead.post(path, {"format": "JSONL", "exportApproved": False})["task_id"]
        self._finish(job)
        return self.lead.send("GET", path, params={"taskId": job}).content

    def _finish(self, job: str) -> None:
        status: Any = wait_for(lambda: (told := self.lead.get(f"/v1/tasks/status/{job}"))["ready"] and told)
        if status["error"]:
            raise RuntimeError(f"A job of doccano's failed: {status}")

    def exported(self, file: bytes) -> list[Document]:
        archive = zipfile.ZipFile(io.BytesIO(file))
        records = [json.loads(line) for name in archive.namelist() for line in archive.read(name).splitlines()]
        return [Document(str(r["id"]), r["text"], tuple(Span(*span) for span in r["label"])) for r in records]

    def listed(self, project: Project, search: str = "") -> int:
        return self.lead.get(f"/v1/projects/{project}/examples", limit=30, offset=0, q=search)["count"]

    def team(self, project: Project, names: Sequence[str]) -> list[Client]:
        [role] = (role["id"] for role in self.lead.get("/v1/roles") if role["name"] == "annotator")
        for name in names:
            user = self.lead.post("/v1/users/create", {"username": name, "password1": PASSWORD, "password2": PASSWORD})
            self.lead.post(f"/v1/projects/{project}/members", {"user": user["id"], "role": role})
        return [self._signed_in(name) for name in names]

    def work(self, person: Client, project: Project, positions: range) -> Iterator[int]:
        """Its submit only sets a flag. Each edit of a span would be one more request."""
        examples = f"/v1/projects/{project}/examples"
        for position in positions:
            [example] = person.get(examples, limit=1, offset=position, confirmed="", ordering="", q="")["results"]
            person.get(f"{examples}/{example['id']}/spans")
            person.get(f"{examples}/{example['id']}/relations")
            person.post(f"{examples}/{example['id']}/states", {})
            yield example["id"]

    def labelling_page(self, project: Project) -> str:
        return f"/projects/{project}/sequence-labeling?page=1"

    def gestures(self, hand: Hand) -> dict[str, list[Gesture]]:
        name = hand.page.locator("svg circle + text", has_text="PLACE").first
        in_menu = hand.page.locator(".v-menu__content .v-list-item", has_text="ORG").last  # its search box takes keys
        remove: list[Gesture] = [lambda: name.click(button="right")]
        return {
            "add": [lambda: hand.press("9"), lambda: hand.select("Berlin")],
            "add two": [lambda: hand.press("9"), lambda: hand.select("Berlin"), lambda: hand.select("today")],
            "re-label": [name.click, in_menu.click],
            "resize": [*remove, lambda: hand.press("8"), lambda: hand.select("Paris", "and")],
            "remove": remove,
        }
