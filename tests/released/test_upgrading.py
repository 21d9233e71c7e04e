"""What each released version stored opens whole in this one. `make.py` records a release."""

import hashlib
import json
import shutil
import zipfile
from functools import cache

import pytest

from annotator.actions import backups
from annotator.models import Job, Project
from annotator.queries.people import find_user
from benchmarks.scale.furnishing import LEAD, add_corrections, add_models, add_picks, add_searches
from benchmarks.scale.routes import visit_all
from benchmarks.support.installation import Installation
from curation.adjudication import job as handing_out
from curation.models import ReleaseFile
from tests.released.earlier import restore_database
from tests.released.make import PROJECT, READINGS, RELEASES, WITH_STUDY, study_readings
from tests.released.study import CORRECTED, STUDY
from tests.support import run_jobs

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)


def headline(report):
    return [row["values"]["value"]["value"] for row in json.loads(report)["figures"]["headline"]["rows"]]


def by_id(lines):
    return {document["id"]: document for document in map(json.loads, lines.splitlines())}


@pytest.fixture(scope="session")
def upgraded(tmp_path_factory):
    """Gives a new copy of a release's data folder, which a command has upgraded."""

    @cache
    def original(release):
        site = Installation(tmp_path_factory.mktemp("original"))
        zipfile.ZipFile(release).extract(backups.MEMBER, site.home)
        assert "worksheets agree with their log" in site.run("verify").stdout
        return site.home

    return lambda release: Installation(shutil.copytree(original(release), tmp_path_factory.mktemp("copy") / "home"))


@pytest.fixture(scope="session")
def study_now(upgraded):
    return cache(lambda release: study_readings(upgraded(release)))


@every_release
def test_a_data_folder_gives_the_same_exports_and_figures(release, upgraded):
    site, kept = upgraded(release), zipfile.ZipFile(release)
    then = {name: kept.read(name).decode() for name in READINGS}
    now = {name: site.run(*command).stdout for name, command in READINGS.items()}
    assert headline(now.pop("report")) == pytest.approx(headline(then.pop("report")))
    assert now == then


@every_release
def test_after_a_restore_the_waiting_jobs_run_and_every_page_opens(release, transactional_db):
    with release.open("rb") as file:
        backups.restore(file, release.name)
    assert Job.objects.active().count() > 1
    [failed] = run_jobs()
    assert failed.error.startswith("waiting.txt"), "this dictionary has no label, and nothing else may fail"
    project, lead = Project.objects.get(slug=PROJECT), find_user(LEAD)
    add_corrections(project, lead, 1)  # these releases had none of those
    list(add_searches(project, lead))
    add_picks(project, lead, 1)
    list(add_models(project, lead, 1))
    handing_out.queue(project, adjudicators=[lead])
    visits = list(visit_all(project, lead))
    assert len(visits) > 200
    assert [visit.route for visit in visits if visit.status >= (400 if visit.route.startswith("GET") else 500)] == []


@pytest.mark.parametrize("release", WITH_STUDY, ids=lambda path: path.stem)
def test_a_frozen_learner_suggests_what_it_did(release, study_now):
    then = zipfile.ZipFile(release).read("study-suggestions").decode()
    assert '"source":"learner"' in then
    assert study_now(release)["study-suggestions"] == then


@pytest.mark.parametrize("release", WITH_STUDY, ids=lambda path: path.stem)
def test_old_gold_is_whole_and_knows_where_its_work_has_changed(release, study_now):
    then, now = by_id(zipfile.ZipFile(release).read("study-gold")), by_id(study_now(release)["study-gold"])
    adjudicated, by_rule = CORRECTED
    assert now.pop(adjudicated) == then.pop(adjudicated) | {"meta": {"gold": "out of date"}}
    assert now.pop(by_rule)["spans"] == then.pop(by_rule)["spans"][1:]
    assert now == then


@pytest.mark.parametrize("release", WITH_STUDY, ids=lambda path: path.stem)
def test_a_release_downloads_as_it_was_frozen(release, upgraded, transactional_db, pages_as):
    restore_database(upgraded(release).home / backups.MEMBER)
    run_jobs()
    written = ReleaseFile.objects.get(release__project__slug=STUDY)
    address = f"/api/v1/projects/{STUDY}/gold/releases/{written.release_id}/files/{written.id}/"
    content = b"".join(pages_as(find_user(LEAD)).get(address).streaming_content)
    assert hashlib.sha256(content).hexdigest() == written.sha256
    then = by_id(zipfile.ZipFile(release).read("study-gold"))
    assert by_id(content) == {name: document for name, document in then.items() if "meta" not in document}
