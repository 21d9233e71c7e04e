"""Someone who is removed stays out until a lead lets them in, and so does whoever has their links."""

import pytest
from django.test import Client

from annotator.actions import accounts, people
from annotator.history.reading import Line
from annotator.models import User
from annotator.queries.people import called
from annotator.text import Document, Span
from tests.annotator.cast import (
    API,
    join,
    reaches,
    sign_on,
    works,
)
from tests.pages import form_on
from tests.support import PASSWORD, add_batches, give, opened


def test_no_link_lets_a_removed_person_back_in_but_a_lead_does(project, lead, first, invite, change, pages_as):
    links, browser = [invite(lead)], pages_as(first)
    change(first, active=False)
    links.append(invite(lead, "lead"))
    answers = [browser.post(link) for link in links] + [browser.get(invite(lead))]
    assert not reaches(browser)
    assert all("Only one of its leads can let you in" in answer.text for answer in answers)
    change(first, active=True)
    assert reaches(browser)
    assert project.memberships.get(user=first).role == "annotator"


def test_the_link_that_a_removed_person_joined_by_makes_no_second_account(lead, invite, change):
    used, unused = invite(lead), invite(lead)
    join(used, "ana")
    change(called("ana"), active=False)
    assert join(used, "ana again").status_code == 404
    assert works(unused)


def test_a_link_that_a_removed_person_opens_before_or_after_makes_no_second_account(
    project, lead, first, invite, change, pages_as
):
    before, after, unseen = (invite(lead, "lead") for _ in range(3))
    pages_as(first).get(before)
    change(first, active=False)
    pages_as(first).get(after)
    assert [works(link) for link in (before, after, unseen)] == [False, False, True]
    ended = Line.of(project.history.latest("id"))
    assert ended.did == "ended an invitation link, since first, who has left the team, opened it"


@pytest.mark.parametrize("loss", [{"active": False}, {"role": "annotator"}])
def test_a_lead_s_links_end_with_their_role_and_do_not_come_back(lead, deputy, invite, change, loss):
    theirs, others = [invite(deputy), invite(deputy, "lead")], invite(lead)
    change(deputy, **loss)
    change(deputy, active=True, role="lead")
    assert [works(link) for link in (*theirs, others)] == [False, False, True]


def test_a_demoted_lead_cannot_rise_again_by_the_link_that_they_joined_by(project, lead, invite, change, pages_as):
    join(link := invite(lead, "lead"), "ana")
    change(ana := called("ana"), role="annotator")
    pages_as(ana).post(link)
    assert project.memberships.get(user=ana).role == "annotator"


@pytest.mark.parametrize("loss", [{"is_active": False}, {"is_superuser": False}])
def test_an_admin_s_links_end_with_their_role(project, admin, first, person, invite, api_as, loss):
    leaver = person("leaver", admin=True)
    links = [
        invite(leaver, "lead"),
        api_as(leaver).post(f"/api/v1/people/{admin.id}/password-link/").data["url"],
        api_as(leaver).post("/api/v1/people/", {"username": "spare", "is_superuser": True}).data["url"],
        api_as(admin).post(f"/api/v1/people/{first.id}/password-link/").data["url"],
    ]
    api_as(admin).patch(f"/api/v1/people/{leaver.id}/", loss)
    assert [works(link) for link in links] == [False, False, False, True]


def test_single_sign_on_does_not_let_a_removed_person_back_in(provider, lead, invite, change):
    user, _ = sign_on(invite(lead))
    change(user, active=False)
    _, landing = sign_on(link := invite(lead), browser := Client())
    assert not reaches(browser)
    assert not works(link)
    assert "Only one of its leads" in landing.text


def test_neither_a_token_nor_an_open_tab_outlasts_a_removal(project, first, change, pages_as):
    [sheet] = opened(*give(add_batches(project, ["gout"]), first))
    script = Client(headers={"Authorization": f"Token {accounts.new_token(first, name='script')[1]}"})
    clients, sync = (script, pages_as(first)), f"{API}assignments/{sheet.assignment_id}/sync/"

    def answers():
        return [one.post(sync, {"want": [sheet.id]}, content_type="application/json").status_code for one in clients]

    assert answers() == [200, 200]
    change(first, active=False)
    assert answers() == [404, 404]


def test_a_page_from_before_gives_back_no_role_and_opens_no_account(project, lead, admin, deputy, change, pages_as):
    row = form_on(pages_as(lead).get("/p/trial/team/"), "group")
    account = form_on(pages_as(admin).get(f"/admin/people/{deputy.id}/"), "is_active")
    change(deputy, role="annotator")
    people.change_person(deputy, is_active=False)
    pages_as(lead).post(f"/p/trial/team/{project.memberships.get(user=deputy).id}/", {**row, "group": "nurses"})
    pages_as(admin).post(f"/admin/people/{deputy.id}/", {**account, "form": "details", "email": "d@example.org"})
    member = project.memberships.get(user=deputy)
    assert (member.group, member.user.email) == ("nurses", "d@example.org")
    assert (member.role, member.user.is_active) == ("annotator", False)


def test_history_says_who_joined_and_by_whose_link(lead, invite, api_as):
    join(invite(lead, "lead"), "ana")
    latest = api_as(lead).get(API + "history/").data["results"][0]
    assert (latest["user"], latest["action"]) == ("ana", "Joined the team as a lead, by a link from lead")


def test_someone_who_only_has_imported_work_was_never_removed(project, lead, outsider, invite, pages_as):
    add_batches(
        project, [Document("1", "gout", (Span(0, 4, "Disease"),), annotator="outsider")], spans_as="annotations"
    )
    browser = pages_as(outsider)
    assert not reaches(browser)
    browser.post(invite(lead))
    assert reaches(browser)


def test_a_lead_whose_account_is_closed_does_not_count_as_one(lead, deputy, change):
    people.change_person(deputy, is_active=False)
    assert "needs a lead" in change(lead, role="annotator").data["detail"]


def test_an_admin_who_closes_the_last_lead_s_account_is_told_and_takes_over(project, lead, admin, pages_as, api_as):
    assert "its only lead" in pages_as(admin).get(f"/admin/people/{lead.id}/").text
    api_as(admin).patch(f"/api/v1/people/{lead.id}/", {"is_active": False})
    assert project.memberships.get(role="lead", user__is_active=True).user == admin


def test_the_last_admin_cannot_leave_it_to_someone_who_cannot_sign_in(admin, api_as):
    link = api_as(admin).post("/api/v1/people/", {"username": "next", "is_superuser": True}).data["url"]
    step_down = f"/api/v1/people/{admin.id}/", {"is_superuser": False}
    assert api_as(admin).patch(*step_down).status_code == 400
    Client().post(link, {"password": PASSWORD})
    assert api_as(User.objects.get(id=admin.id)).patch(*step_down).status_code == 200
