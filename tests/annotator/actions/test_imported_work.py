"""Work that was imported under a name goes to its owner when a lead says so, and only then."""

import pytest

from annotator.actions import links
from annotator.models import Worksheet
from annotator.queries.people import called
from annotator.text import Document, Span
from annotator.text.edits import Edit
from metrics.verifying import verify
from tests.annotator.cast import (
    join,
    sign_on,
)
from tests.support import add_batches, finish, give, lines, opened, run_jobs, save

API = "/api/v1/projects/trial/"
DRUG = Span(5, 6, "2")
WORK = [Document(f"{n}", f"gout {n}", (Span(0, 4, "Disease"),), annotator="ana") for n in range(1, 5)]


@pytest.fixture
def batches(project):
    return add_batches(project, WORK, spans_as="annotations", batch_size=3)


@pytest.fixture
def hand(project, api):
    def post(name, to, **choices):
        member = project.memberships.get(user__username=name)
        answer = api.post(f"{API}members/{member.id}/imported-work/", {"to": to, **choices})
        assert answer.status_code == 200
        return answer.data["given"], answer.data["kept"]

    return post


def exported(api):
    return [(line["id"], line["annotator"], line["spans"][0]["label"]) for line in lines(api.get(API + "export/"))]


def owners(api):
    return [name for _, name, _ in exported(api)]


def test_its_owner_joins_under_the_name_and_has_none_of_it_until_a_lead_gives_it(project, lead, batches, api, pages_as):
    before = exported(api)
    assert join(links.invite(project, role="annotator"), "ana").status_code == 302
    assert not called("ana").assignments.exists()
    assert owners(api) == ["ana (imported)"] * 4
    browser, name = pages_as(lead), project.memberships.get(user__username="ana (imported)")
    assert "give to a member" in browser.get("/p/trial/team/").text
    team = browser.post(f"/p/trial/team/{name.id}/", {"form": "give", "to": "ana"}, follow=True)
    assert "Gave 4 documents to ana" in team.text
    assert "ana (imported)" not in team.text
    assert exported(api) == before
    assert Worksheet.objects.filter(user=called("ana"), assignment__user=called("ana")).count() == 4


def test_single_sign_on_gets_the_name_and_none_of_the_work(provider, project, batches):
    provider.claims["name"] = "ana"
    user, _ = sign_on(links.invite(project, role="annotator"))
    assert (user.username, user.assignments.count()) == ("ana", 0)


def test_the_name_of_a_real_account_or_of_another_project_s_work_stays_taken(project, first, outsider, batches):
    add_batches(project, [WORK[0].replace(annotator="first")], spans_as="annotations")
    assert "is taken" in join(links.invite(project, role="annotator"), "first").text
    assert "is taken" in join(links.invite(outsider.memberships.get().project, role="annotator"), "ana").text


def test_a_refused_sign_up_renames_nobody(project, batches, api):
    assert "too common" in join(links.invite(project, role="annotator"), "ana", "password").text
    assert owners(api) == ["ana"] * 4


def test_where_both_have_work_on_a_document_neither_is_lost(first, batches, api, hand):
    finished, begun, _ = opened(*give(batches[:1], first))
    give(batches[1:], first)
    finish(finished, [DRUG])
    save(begun, "edit", Edit(None, DRUG))
    assert hand("ana", "first") == (2, 2)
    finish(begun)
    assert exported(api) == [
        *((n, *work) for n in "12" for work in (("ana", "Disease"), ("first", "Drug"))),
        ("3", "first", "Disease"),
        ("4", "first", "Disease"),
    ]
    assert hand("ana", "first") == (0, 2)


def test_an_edit_on_its_way_from_an_open_tab_can_still_be_saved(first, batches, hand):
    [sheet] = opened(*give(batches[1:], first))
    hand("ana", "first")
    assert save(sheet, "edit", Edit(None, DRUG), revision=0).status == "stale"
    assert save(sheet, "edit", Edit(None, DRUG)).status == "applied"
    assert [span.label for span in sheet.annotations.spans] == ["1", "2"]
    assert verify(lambda *_: None)[1] == []


def test_it_can_be_given_in_part_and_given_back(first, batches, api, hand):
    assert hand("ana", "first", batches="2") == (1, 0)
    assert owners(api) == ["ana", "ana", "ana", "first"]
    assert hand("ana", "first") == (3, 0)
    assert hand("first", "ana") == (4, 0)
    assert owners(api) == ["ana"] * 4


def test_a_deleted_batch_comes_back_under_the_new_name(first, batches, api, hand):
    api.post(API + "batches/1/delete/")
    assert hand("ana", "first") == (1, 0)
    api.post(API + "deleted-batches/1/restore/")
    assert owners(api) == ["first"] * 4


def test_the_figures_follow(project, first, second, batches, api, hand):
    add_batches(project, [one.replace(annotator="second") for one in WORK], spans_as="annotations")

    def pairs():
        return api.get(API + "figures/agreement-by-pair/").text

    assert "first" not in pairs()
    hand("ana", "first")
    assert "first" in pairs()


def test_the_import_can_still_be_undone(project, first, api, hand):
    [batch] = add_batches(project, [one.replace(spans=()) for one in WORK[:2]])
    add_batches(project, WORK, spans_as="annotations")
    opened(*give([batch], first))
    assert hand("ana", "first") == (4, 0)
    api.post(f"{API}uploads/{project.uploads.latest('id').id}/undo/")
    assert run_jobs() == []
    assert exported(api) == []


def test_later_files_go_to_whom_the_lead_chose_and_not_to_whoever_took_the_name(project, first, batches, api, hand):
    join(links.invite(project, role="annotator"), "ana")
    add_batches(project, [WORK[0].replace(id="5")], spans_as="annotations")
    assert set(owners(api)) == {"ana (imported)"}
    hand("ana (imported)", "first")
    add_batches(project, [WORK[0].replace(id="6")], spans_as="annotations")
    assert owners(api) == ["first"] * 6
