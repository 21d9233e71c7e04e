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
