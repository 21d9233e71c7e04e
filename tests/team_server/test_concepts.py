"""Concept ids on PostgreSQL, with a worker that shares no folder with the web server."""

import pytest

from benchmarks.support.installation import Installation
from benchmarks.support.processes import wait_for
from benchmarks.support.services import PostgreSQL, Redis, program, scratch_folder
from tests.support import need
from tests.team_server.conftest import Site


@pytest.fixture
def site(tmp_path):
    need(program("initdb") and program("redis-server"), "install PostgreSQL and Redis")
    with scratch_folder() as disk, PostgreSQL(disk, tmp_path / "postgresql.log") as database, Redis(tmp_path) as redis:
        shared = {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        web, worker = (Installation(disk / host, tmp_path, **shared) for host in ("web", "worker"))
        with web.server() as server, worker.worker("--concurrency=1"):
            yield Site((web, server.url, {}))


def test_a_vocabulary_and_the_teams_choices_reach_the_web_server(site):
    project = site.project(["Organ"])
    project.admin.send("PATCH", project.api + "labels/1/", json={"vocabularies": ["mesh-anatomy"]})
    first = project.member("first")
    [assignment] = project.assign(project.upload(["The kidney, or zorbax.", "More zorbax."]), first)
    one, other = project.open(first, assignment)
    assert one["spans"][0]["concept"] == "MESH:D007668"

    drawn = {"start": 15, "end": 21, "label": "1", "concept": "d008099"}
    project.save(first, assignment, one, "edit", edits=[{"after": drawn}])
    project.save(first, assignment, one)
    url = f"{project.api}assignments/{assignment}/candidates/"
    asked = {"worksheet": other["id"], "spans": [{"start": 5, "end": 11, "label": "1"}]}
    assert wait_for(lambda: any(one["name"] == "Liver" for one in first.post(url, asked)["candidates"][0]))
    assert list(site.installation.home.glob("cache/vocabularies/mesh-anatomy-*.sqlite3"))
