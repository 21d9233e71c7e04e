"""A removal, and something that would undo it, at the same moment."""

from functools import partial
from urllib.parse import urlsplit

import pytest

TIMES = 20


@pytest.fixture
def project(site):
    return site.project()


def members(project):
    return {one["username"]: one for one in project.admin.get(project.api + "members/")["results"]}


def changing(project, by, person):
    return partial(by.send, "PATCH", f"{project.api}members/{members(project)[person.name]['id']}/")


def invitation(project, by):
    return urlsplit(by.post(project.api + "invitations/", {"role": "lead", "people": 99})["url"]).path


def reaches(project, person):
    return person.http.get(person.address + project.api + "assignments/").ok


def test_pressing_join_while_being_removed_lets_nobody_back_in(project, at_once):
    leaver = project.member("leaver")
    change = changing(project, project.admin, leaver)
    for _ in range(TIMES):
        change(json={"active": True, "role": "annotator"})
        join = partial(leaver.send, "POST", invitation(project, project.admin), allow_redirects=False)
        removal, joining = at_once(partial(change, json={"active": False}), join)
        assert not reaches(project, leaver)
        assert removal.ok
        assert joining.status_code in (302, 403, 404)


def test_a_lead_who_is_being_removed_neither_stays_nor_leaves_a_link(project, at_once):
    leaver = project.member("leaver", "lead")
    change, stay = changing(project, project.admin, leaver), changing(project, leaver, leaver)
    for _ in range(TIMES):
        change(json={"active": True})
        invite = partial(leaver.send, "POST", project.api + "invitations/", json={"role": "lead"})
        answers = at_once(partial(change, json={"active": False}), partial(stay, json={"active": True}), invite)
        assert not reaches(project, leaver)
        assert project.admin.get(project.api + "invitations/")["results"] == []
        assert max(answer.status_code for answer in answers) < 500


def test_no_work_is_stranded_by_assigning_it_during_a_removal(project, at_once):
    leaver, batches = project.member("leaver"), project.upload(["gout", "asthma"])
    project.wait_for_jobs()
    change = changing(project, project.admin, leaver)
    lead = project.member("lead", "lead")
    assign = partial(
        lead.send, "POST", project.api + "assignments/", json={"batches": batches, "people": [leaver.name]}
    )
    for _ in range(TIMES):
        change(json={"active": True})
        answers = at_once(partial(change, json={"active": False}), assign)
        assert project.admin.get(project.api + "batches/1/")["assignments"] == []
        assert max(answer.status_code for answer in answers) < 500
