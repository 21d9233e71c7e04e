import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from annotator.text import Document, Scheme
from annotator.text.annotations import Kind, kind_of
from benchmarks.peers.tools.label_studio_json import annotations_of, configuration_of, result_of
from benchmarks.peers.tools.peer import Peer
from benchmarks.peers.tools.tool import Gesture, Hand, Place, Project, Servers
from benchmarks.support.client import Client
from benchmarks.support.installation import PASSWORD
from benchmarks.support.workloads import SCHEME

TIPS = "def heidi_tips(request):\n"
NO_TIPS = "    return HttpResponse(status=404)\n"
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}


class LabelStudio(Peer):
    TITLE, NAME = "Label Studio", "label-studio"
    ENDING = ".json"
    REQUIREMENTS = ["label-studio==1.23.2", "gunicorn"]
    TEXT = ".lsf-htx-richtext"
    SHOWN_LABELS = (
        "[...document.querySelectorAll('.htx-highlight[data-label]')].map(e => e.dataset.label.split(':')[1])"
    )
    SHOWN_LINKS = "document.querySelectorAll('.relations-overlay path[marker-end]').length"
    SHOWN_CATEGORIES = "[...document.querySelectorAll('input[type=checkbox]:checked')].map(e => e.name)"
    GO_ON = ["Control+Enter"]
    # As "Label All Tasks" does, and the setting "Keep label selected after creating a region".
    BEFORE_PAGE = """localStorage.setItem('dm:labelstream:mode', 'all');
        localStorage.setItem('labelStudio:settings', '{"continuousLabeling": true}')"""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.environment |= OFFLINE | {
            "LABEL_STUDIO_BASE_DATA_DIR": str(place.data),
            "LABEL_STUDIO_USERNAME": "lead@example.com",
            "LABEL_STUDIO_PASSWORD": PASSWORD,
        }
        if place.postgres:
            url = urlsplit(place.postgres)
            parts = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "PASSWORD": url.password}
            self.environment |= {f"POSTGRE_{name}": str(value) for name, value in parts.items() if value}
            self.environment |= {"DJANGO_DB": "postgresql", "POSTGRE_NAME": url.path[1:]}

    @classmethod
    def install(cls, programs: Path) -> None:
        """One of its views calls GitHub and has no switch, so it is made to answer 404."""
        super().install(programs)
        views = cls.package(programs, "label_studio") / "core" / "views.py"
        before, after = views.read_text().split(TIPS)
        if not after.startswith(NO_TIPS):
            views.unlink()  # uv links it to the copy in its cache
            views.write_text(before + TIPS + NO_TIPS + after)

    def serving(self) -> AbstractContextManager[Servers]:
        options = ["--no-browser", "--internal-host", "127.0.0.1", "--port", str(self.port)]
        stock = self.answering("/user/login/", [self.program("label-studio"), "start", *options])
        if not self.place.postgres:
            return stock
        # The stock server sets up the database, but adds about 40 ms to each request.
        with stock:
            self.environment["DJANGO_SETTINGS_MODULE"] = "core.settings.label_studio"
        return self.answering("/user/login/", self.gunicorn("label_studio", "core.wsgi"))

    def sign_in_lead(self) -> None:
        self.lead = self._signed_in("/user/login/", "lead")

    def _signed_in(self, path: str, name: str) -> Client:
        person = Client(self.address)
        if not person.fill_in(path, email=f"{name}@example.com", password=PASSWORD, persist_session="on"):
            raise RuntimeError(f"Label Studio refused {name}.")
        return person

    def create(self, title: str, scheme: Scheme = SCHEME) -> Project:
        details = {"title": title, "label_config": configuration_of(scheme), "model_version": "pre"}
        return self.lead.post("/api/projects", details)["id"]

    def file_of(self, project: Project, documents: Sequence[Document], finished: bool = False) -> bytes:
        def task(document: Document) -> dict[str, Any]:
            result = result_of(document)
            layer = {"result": result} if finished else {"result": result, "model_version": "pre"}
            return {"data": {"text": document.text}, "annotations" if finished else "predictions": [layer]}

        return json.dumps([task(document) for document in documents]).encode()

    def load(self, project: Project, file: bytes, finished: bool = False) -> None:
        self.lead.send("POST", f"/api/projects/{project}/import", data=file, content_type="application/json")

    def export(self, project: Project) -> bytes:
        return self.lead.send("GET", f"/api/projects/{project}/export", params={"exportType": "JSON"}).content

    def exported(self, file: bytes) -> list[Document]:
        return [
            Document(str(task["id"]), task["data"]["text"]).annotated(annotations_of(task["annotations"][-1]["result"]))
            for task in json.loads(file)
        ]

    def stored(self, project: Project) -> Counter[Kind]:
        tasks = self.lead.get("/api/tasks", project=project, page=1, page_size=self.listed(project), fields="all")[
            "tasks"
        ]
        layers = (layer for task in tasks for layer in task["annotations"] + task["predictions"])
        return Counter(kind_of(one) for layer in layers for one in annotations_of(layer["result"]).all)

    def listed(self, project: Project, search: str = "") -> int:
        contains = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": search}
        query = json.dumps({"filters": {"conjunction": "and", "items": [contains]}}) if search else None
        return self.lead.get("/api/tasks", project=project, page=1, page_size=30, query=query)["total"]

    def team(self, project: Project, names: Sequence[str]) -> list[Client]:
        return [self._signed_in("/user/signup/", name) for name in names]

    def work(self, person: Client, project: Project, positions: range) -> Iterator[int]:
        for _ in positions:
            task = person.post(f"/api/dm/actions?id=next_task&project={project}", {"project": str(project)})
            person.get("/api/label_links", project=project, expand="label")
            [suggested] = task["predictions"]
            accepted = {"result": suggested["result"], "parent_prediction": suggested["id"], "lead_time": 1.0}
            path = f"/api/tasks/{task['id']}/annotations?project={project}"
            person.post(path, accepted | {"draft_id": 0, "project": str(project)})
            yield task["id"]

    def labelling_page(self, project: Project) -> str:
        return f"/projects/{project}/data?labeling=1"

    def first_document_page(self, project: Project) -> str:
        [task] = self.lead.get("/api/tasks", project=project, page_size=1)["tasks"]
        return f"/projects/{project}/data?task={task['id']}"

    def gestures(self, hand: Hand) -> dict[str, list[Gesture]]:
        def link(head: str, tail: str, label: str, place: int = 0) -> list[Gesture]:
            """A relation has no label until it gets one in the list of relations, whose tab stays open."""
            item = hand.page.locator(".lsf-relations__item").nth(place)
            return [
                *(lambda: hand.click(head), lambda: hand.press("Alt+r"), lambda: hand.click(tail)),
                lambda: (item.hover(), item.get_by_label("Show Relation Labels").click()),
                item.locator(".lsf-relation-meta button").click,
                hand.page.get_by_role("dialog").get_by_text(label).click,
            ]

        tab = hand.page.locator("#Relations-draggable").click
        hand.page.add_style_tag(content="area { display: inline }")  # its handles, which recent Chromiums hide
        return {
            "add": [lambda: hand.press("9"), lambda: hand.select("Berlin")],
            "add two": [lambda: hand.press("9"), lambda: hand.select("Berlin"), lambda: hand.select("today")],
            "re-label": [lambda: hand.click("Paris"), lambda: hand.press("9")],
            "resize": [lambda: hand.click("Paris"), lambda: hand.pull("area.__resize_right", "and")],
            "remove": [lambda: hand.click("Paris"), lambda: hand.press("Backspace")],
            "link": [tab, *link("aspirin", "100mg", "Has dose")],
            "link two": [tab, *link("aspirin", "100mg", "Has dose"), *link("ramipril", "5mg", "Has dose", 1)],
            "link and choose": [tab, *link("ramipril", "cough", "Causes")],
            "categorise": [lambda: hand.press("s")],
        }
