"""One slow thing holds up nobody else: on a Celery worker of one process, and on the embedded worker."""

import json
import select
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.support.processes import wait_for
from benchmarks.support.team_server import embedded_server

PATIENCE = 60  # seconds; far less than anything here would hold a lane for
ANSWER = {"choices": [{"message": {"content": json.dumps({"spans": [{"text": "gout", "label": "Disease"}]})}}]}


class StandIn(BaseHTTPRequestHandler):
    """The model "quick" answers. Any other says nothing until its caller hangs up."""

    def do_POST(self):
        model = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"]
        self.server.asked.append(model)
        if model == "quick":
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(ANSWER).encode())
        else:
            select.select([self.connection], [], [])
            self.server.hung_up.append(model)

    def log_message(self, *_):
        pass


@pytest.fixture
def models():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.hung_up = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module", params=["celery", "embedded"])
def either(request, tmp_path_factory, site_of):
    if request.param == "celery":
        yield request.getfixturevalue("site")
    else:
        with embedded_server(folder := tmp_path_factory.mktemp("embedded"), folder) as running:
            yield site_of(running)


@pytest.fixture
def new_project(either):
    """Whatever it leaves running is stopped afterwards."""
    made = []

    def create():
        made.append(either.project())
        return made[-1]

    yield create
    for project in made:
        for job in project.jobs("queued", "running"):
            project.admin.send("POST", f"{project.api}jobs/{job['id']}/cancel/")


def add_model(project, models, name):
    address = f"http://127.0.0.1:{models.server_port}"
    given = {"name": name, "kind": "openai", "address": address, "model": name, "timeout": 300}
    return f"{project.api}outside-models/{project.admin.post(project.api + 'outside-models/', given)['id']}/"


def gets_a_text(project):
    first = project.member("first")
    [assignment] = project.assign(project.upload(["late gout"]), first)
    return [sheet["text"] for sheet in project.open(first, assignment)] == ["late gout"]


def test_hanging_models_delay_neither_anyone_s_texts_nor_another_model(new_project, models, at_once):
    hanging, other = new_project(), new_project()
    hanging.upload(["gout", "asthma"], batch_size=1)
    for name in ("silent", "mute"):
        add_model(hanging, models, name)
    wait_for(lambda: models.asked, PATIENCE)
    quick = add_model(other, models, "quick")

    assert at_once(lambda: gets_a_text(other), lambda: gets_a_text(hanging)) == [True, True]
    other.upload(["gout again"])
    wait_for(lambda: other.admin.get(quick)["answered"], PATIENCE)
    assert (sorted(name for name in models.asked if name != "quick"), models.hung_up) == (["mute", "silent"], [])


@pytest.mark.parametrize("stop", ["cancel", "disable", "remove"])
def test_a_stop_hangs_up_on_the_model_and_nothing_more_is_sent(new_project, models, stop):
    project = new_project()
    project.upload(["gout", "asthma"])
    model = add_model(project, models, "silent")
    wait_for(lambda: models.asked, PATIENCE)
    method, path, body = {
        "cancel": ("POST", project.api + "batches/1/cancel/", None),
        "disable": ("PATCH", model, {"enabled": False}),
        "remove": ("DELETE", model, None),
    }[stop]
    project.admin.send(method, path, json=body)

    wait_for(lambda: models.hung_up, PATIENCE)
    project.wait_for_jobs()
    assert models.asked == ["silent"]
