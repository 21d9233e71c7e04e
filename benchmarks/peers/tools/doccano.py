import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from annotator.text import Annotations, Category, Document, Relation, Scheme, Span
from annotator.text.annotations import Kind
from benchmarks.peers.tools.peer import Peer
from benchmarks.peers.tools.tool import Gesture, Hand, Place, Project, Servers
from benchmarks.support.client import Client
from benchmarks.support.installation import PASSWORD
from benchmarks.support.processes import run, wait_for
from benchmarks.support.workloads import SCHEME

KEYS = "1234567890qwetas"


class Task(NamedTuple):
    """A kind of project."""

    kinds: tuple[Kind, ...]
    importer: str
    project_type: str
    resource: str
    page: str


_SEQUENCES, _INTENTS = "SequenceLabeling", "IntentDetectionAndSlotFilling"
_TEXTS = "DocumentClassification"
TASKS = (  # the first that fits a scheme is the one that docs/formats.md names for it
    Task(("span", "relation"), "RelationExtraction", _SEQUENCES, f"{_SEQUENCES}Project", "sequence-labeling"),
    Task(("span", "category"), _INTENTS, _INTENTS, f"{_INTENTS}Project", "intent-detection-and-slot-filling"),
    Task(("span",), _SEQUENCES, _SEQUENCES, f"{_SEQUENCES}Project", "sequence-labeling"),
    Task(("category",), _TEXTS, _TEXTS, "TextClassificationProject", "text-classification"),
)


class Doccano(Peer):
    TITLE = NAME = "doccano"
    ENDING = ".zip"
    REQUIREMENTS = ["doccano==1.8.4", "marshmallow<4", "setuptools<80", "numpy<2", "psycopg2-binary", "redis"]
    TEXT = "svg text[id], .v-card__text.highlight"
    SHOWN_LABELS = """[...document.querySelectorAll('svg circle + text')]
        .filter(e => e.closest('svg').getBoundingClientRect().y > 0).map(e => e.textContent.trim())"""
    SHOWN_LINKS = "document.querySelectorAll('svg path[marker-end], svg path[marker-start]').length"
    SHOWN_CATEGORIES = "[...document.querySelectorAll('.v-chip--active')].map(e => e.innerText.split('\\n')[0])"
    GO_ON = ["Enter", "ArrowRight"]

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._set_up = False
        self._tasks: dict[Project, Task] = {}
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

    def create(self, title: str, scheme: Scheme = SCHEME) -> Project:
        task = next(task for task in TASKS if all(scheme.of_kind[kind] for kind in task.kinds))
        details = {
            "name": title,
            "description": title,
            "project_type": task.project_type,
            "resourcetype": task.resource,
        }
        # Imported annotations belong to the importer: others see them only if they are shared.
        details |= {"collaborative_annotation": True, "use_relation": "relation" in task.kinds}
        project = self.lead.post("/v1/projects", details | {"allow_overlapping": "relation" in task.kinds})["id"]
        self._tasks[project] = task
        for kind in task.kinds:
            for label, key in zip(scheme.of_kind[kind], KEYS, strict=False):
                details = {"text": label.name, "suffix_key": label.key or key}
                self.lead.post(f"/v1/projects/{project}/{kind}-types", details)
        return project

    def file_of(self, project: Project, documents: Sequence[Document], finished: bool = False) -> bytes:
        kinds = self.kinds_held(project)
        return "\n".join(json.dumps({"text": one.text} | _layers(one, kinds)) for one in documents).encode()

    def load(self, project: Project, file: bytes, finished: bool = False) -> None:
        upload = self.lead.send("POST", "/v1/fp/process/", files={"filepond": ("data.jsonl", file)}).text
        columns = {"column_data": "text", "column_label": "label", "encoding": "utf_8"}
        options = {"uploadIds": [upload], "format": "JSONL", "task": self._tasks[project].importer, **columns}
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
        return [Document(str(record["id"]), record["text"]).annotated(_annotations(record)) for record in records]

    def kinds_held(self, project: Project) -> tuple[Kind, ...]:
        return self._tasks[project].kinds

    def stored(self, project: Project) -> Counter[Kind]:
        metrics = f"/v1/projects/{project}/metrics"
        kinds = self.kinds_held(project)
        return Counter({kind: sum(self.lead.get(f"{metrics}/{kind}-distribution")["lead"].values()) for kind in kinds})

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
        return f"/projects/{project}/{self._tasks[project].page}?page=1"

    def gestures(self, hand: Hand) -> dict[str, list[Gesture]]:
        name = hand.page.locator("svg circle + text", has_text="PLACE").first
        in_menu = hand.page.locator(".v-menu__content .v-list-item", has_text="ORG").last  # its search box takes keys
        to_relations = hand.page.locator(".v-input--switch .v-input--selection-controls__ripple").click

        def names(*places: int) -> list[Gesture]:
            return [hand.page.locator("svg circle + text:visible").nth(place).click for place in places]

        remove: list[Gesture] = [lambda: name.click(button="right")]
        return {
            "add": [lambda: hand.press("9"), lambda: hand.select("Berlin")],
            "add two": [lambda: hand.press("9"), lambda: hand.select("Berlin"), lambda: hand.select("today")],
            "re-label": [name.click, in_menu.click],
            "resize": [*remove, lambda: hand.press("8"), lambda: hand.select("Paris", "and")],
            "remove": remove,
            "link": [to_relations, lambda: hand.press("d"), *names(0, 1)],
            "link two": [to_relations, lambda: hand.press("d"), *names(0, 1, 2, 3)],
            "link and choose": [to_relations, lambda: hand.press("c"), *names(2, 4)],
            "categorise": [lambda: hand.press("s")],
        }


def _layers(document: Document, kinds: Sequence[Kind]) -> dict[str, Any]:
    if "relation" not in kinds:
        spans = [(span.start, span.end, span.label) for span in document.spans]
        categories = [category.label for category in document.categories]
        return {"entities": spans, "cats": categories} if "category" in kinds else {"label": spans}
    ids = {span.key: number for number, span in enumerate(document.spans)}
    entities = [
        {"id": ids[s.key], "start_offset": s.start, "end_offset": s.end, "label": s.label} for s in document.spans
    ]
    relations = [{"from_id": ids[r.head], "to_id": ids[r.tail], "type": r.label} for r in document.relations]
    return {"entities": entities, "relations": relations}


def _annotations(record: dict[str, Any]) -> Annotations:
    if "relations" not in record:
        listed = (one for field in ("label", "entities", "cats") for one in record.get(field, ()))
        return Annotations.of(Category(one) if isinstance(one, str) else Span(*one) for one in listed)
    spans = {one["id"]: Span(one["start_offset"], one["end_offset"], one["label"]) for one in record["entities"]}
    relations = (
        Relation(one["type"], spans[one["from_id"]].key, spans[one["to_id"]].key) for one in record["relations"]
    )
    return Annotations.of([*spans.values(), *relations])
