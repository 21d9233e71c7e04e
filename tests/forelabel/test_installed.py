"""The built wheel, unpacked far from the checkout, as `pip install` leaves it."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from tests.preannotate.layer_learner.cast import notes
from tests.preannotate.saved_models.cast import file_of, made, tagged, with_gold
from tests.support import PASSWORD, need

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    uv = os.environ.get("UV") or shutil.which("uv")
    need(uv, "run the tests with `make test`, which brings uv")
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([uv, "build", "--wheel", "--quiet", "--out-dir", folder], cwd=CHECKOUT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


class Installed:
    def __init__(self, package, folder):
        self.folder = folder
        kept = {name: value for name, value in os.environ.items() if not re.match("DJANGO|DATABASE|REDIS", name)}
        self.options = {
            "cwd": folder,
            "env": kept | {"PYTHONPATH": str(package), "FORELABEL_HOME": str(folder / "data")},
            "encoding": "utf-8",
        }

    def command(self, words):
        return [sys.executable, "-m", "forelabel", *words.split()]

    def run(self, words):
        return subprocess.run(self.command(words), capture_output=True, check=False, **self.options)

    @contextmanager
    def serving(self, words, lines):
        with subprocess.Popen(self.command(f"{words} --port 0"), stdout=subprocess.PIPE, **self.options) as server:
            try:
                yield "".join(server.stdout.readline() for _ in range(lines))
            finally:
                server.terminate()


@pytest.fixture
def installed(unpacked, tmp_path):
    return Installed(unpacked, tmp_path)


def visitor():
    session = requests.Session()
    session.trust_env = False
    return session


def test_serve_prints_a_link_that_creates_the_admin_once(installed):
    with installed.serving("serve", lines=2) as printed:
        [link] = re.findall(r"http://127\.0\.0\.1:\d+/link/\S+", printed)
        admin = visitor()
        admin.get(link)
        form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
        assert "New project" in admin.post(link, form).text
        assert visitor().get(link).status_code == 404
        assert installed.run("user link admin").stdout.startswith(link.partition("/link/")[0] + "/link/")


def test_the_demo_s_links_open_a_workspace_and_filled_dashboards(installed):
    with installed.serving("demo", lines=3) as printed:
        links = dict(line.split(": ") for line in printed.splitlines())
        assert list(links) == ["annotator", "lead", "admin"]
        annotator = visitor()
        workspace = annotator.get(links["annotator"])
        assert '"source"' in workspace.text, "the first queries come with suggestions"
        site = links["annotator"].split("/link/")[0]
        files = re.findall(r'"(/static/[^"]+)"', workspace.text)
        assert {annotator.get(site + file).status_code for file in files} == {200}
        assert "Simulated 1" in visitor().get(links["lead"]).text
        assert "worksheets agree with their log" in installed.run("verify").stdout


def test_commands_need_no_server_and_no_user(installed):
    (installed.folder / "q.txt").write_text("q7|Smith J[au] AND BRCA1\n")
    assert installed.run("project create q --preset pubmed-queries").returncode == 0
    assert "Stored 1 document in 1 batch" in installed.run("import q q.txt --wait").stdout
    document = json.loads(installed.run("export q --layer suggestions").stdout)
    assert (document["id"], document["spans"][0]["text"], document["spans"][0]["label"]) == (
        "q7",
        "Smith J",
        "Author Name",
    )

    (installed.folder / "bad.jsonl").write_text(
        '{"text": "fine"}\n{"text": "flu", "spans": [{"start": 0, "end": 9, "label": "X"}]}'
    )
    refused = installed.run("import q bad.jsonl")
    assert refused.returncode == 1
    assert re.fullmatch(r"Error: bad.jsonl, .*2.*outside the text.*\n", refused.stderr)
    assert len(installed.run("export q --layer suggestions").stdout.splitlines()) == 1
    assert "The projects are: q" in installed.run("export nothing").stderr


IN_A_NOTEBOOK = """
import json, sys
import spacy

nlp = spacy.blank("en")
assert not {"annotator", "preannotate"} & set(sys.modules), "a pipeline without the component takes no names"
nlp.add_pipe("forelabel", config={"model": "model.forelabel"})

import forelabel, metrics

texts = [document.text for document in forelabel.read("texts.txt")]
forelabel.write(forelabel.load("model.forelabel").pipe(texts), "by-python.jsonl")
docs = list(nlp.pipe(texts))
forelabel.write([doc._.forelabel.replace(id=str(at)) for at, doc in enumerate(docs, 1)], "by-spacy.jsonl")
ents = [[[ent.start_char, ent.end_char, ent.label_] for ent in doc.ents] for doc in docs]
print(json.dumps([ents, forelabel.__file__, metrics.mine, "django" in sys.modules]))
"""


def test_a_server_s_model_tags_alike_by_command_by_python_and_through_spacy(
    installed, unpacked, project, api_as, lead, settings, tmp_path_factory
):
    settings.HOME, api, folder = tmp_path_factory.mktemp("server"), api_as(lead), installed.folder
    with_gold(project, notes(30))
    model, texts = made(api), list(dict.fromkeys(document.text for document in notes(8, seed=1)))
    on_the_server = tagged(api, model, *texts)["documents"]
    (folder / "model.forelabel").write_bytes(file_of(api, model))
    (folder / "texts.txt").write_text("\n".join(texts))
    (folder / "metrics.py").write_text("mine = 'mine'")

    assert installed.run("suggest texts.txt --model model.forelabel -o by-command.jsonl").returncode == 0
    printed = subprocess.check_output([sys.executable, "-c", IN_A_NOTEBOOK], **installed.options)

    for way in ("command", "python", "spacy"):
        assert list(map(json.loads, (folder / f"by-{way}.jsonl").read_text("utf-8").splitlines())) == on_the_server, way
    spans = [[[span["start"], span["end"], span["label"]] for span in one["spans"]] for one in on_the_server]
    assert all(spans)
    assert json.loads(printed) == [spans, str(unpacked / "forelabel/__init__.py"), "mine", False]
    assert not (folder / "data").exists()
