"""The work of someone who leaves is handed on or taken back, and none goes to a person who cannot sign in."""

from collections import Counter

import pytest

from annotator import signals
from annotator.actions import people
from annotator.models import Gold, Worksheet
from annotator.queries.assignable import default_people
from annotator.queries.deleted import deleted_batches
from annotator.text import Document, Span
from annotator.text.edits import Edit
from tests.curation.cast import judging, labelled
from tests.support import add_batches, finish, give, opened, save

API = "/api/v1/projects/trial/"
GOUT = Span(0, 4, "1")


def member(user):
    return f"{API}members/{user.memberships.get().id}/"


def to_do(purpose="label"):
    sheets = Worksheet.objects.filter(state__in=("waiting", "open", "skipped"), purpose=purpose)
    return Counter(sheets.values_list("user__username", flat=True))


def part_done(project, user):
    """One finished, one skipped, one begun and one never opened."""
    [assignment] = give(add_batches(project, ["gout"] * 4), user)
    unopened = assignment.worksheets.get(position=4)
    done, skipped, begun, _ = opened(assignment)
    unopened.save()
    finish(done, [GOUT])
    save(skipped, "skip")
    save(begun, "edit", Edit(None, GOUT))


@pytest.fixture
def adjudicate(project, first, second, api):
    def start(*judges):
        labelled(project, ["gout"], {first: [[GOUT]], second: [[]]})
        api.post(API + "gold/adjudications/", {"adjudicators": [judge.username for judge in judges]})

    return start


@pytest.mark.parametrize("how", ["removed", "closed"])
def test_work_that_is_not_handed_on_can_be_assigned_again(project, first, second, admin, api, api_as, how):
    part_done(project, first)
    if how == "removed":
        api.patch(member(first), {"active": False})
    else:
        api_as(admin).patch(f"/api/v1/people/{first.id}/", {"is_active": False})
    assert to_do() == {}
    api.post(API + "assignments/", {"batches": [1], "people": ["second"]})
    assert to_do() == {"second": 3}
    assert Worksheet.objects.final().get().user == first


def test_a_removal_shows_what_is_held_and_hands_it_on(project, lead, first, second, third, admin, api, pages_as):
    part_done(project, first)
    page, address = pages_as(lead), f"/p/trial/team/{first.memberships.get().id}/"
    assert "3 documents to label" in page.get(address).text
    assert "3 documents to label" in pages_as(admin).get(f"/admin/people/{first.id}/").text
    holds = {"labelling": 3, "adjudication": 0, "consensus": 0, "personal": 0}
    assert api.get(member(first)).data["holds"] == holds
    assert pages_as(admin).get(f"/api/v1/people/{first.id}/").json()["projects"][0]["holds"] == holds
    told = page.post(address, {"form": "remove", "labelling_to": ["second", "third"]}, follow=True)
    assert "Handed on 3 documents" in told.text
    assert to_do() == {"second": 2, "third": 1}


def test_what_the_chosen_people_cannot_take_is_taken_back(project, first, second, api):
    batches = add_batches(project, ["gout"] * 2, batch_size=1)
    give(batches, first)
    give(batches[:1], second)
    answer = api.patch(member(first), {"active": False, "labelling_to": ["second"]}).data
    assert to_do() == {"second": 2}
    assert (answer["moved"], answer["taken_back"]) == (1, 1)


def test_someone_who_is_let_in_again_finds_what_they_had_begun(project, first, api):
    part_done(project, first)
    for active in (False, True):
        api.patch(member(first), {"active": active})
    api.post(API + "assignments/", {"batches": [1], "people": ["first"]})
    assert [sheet.annotations.spans for sheet in opened(first.assignments.get())] == [(GOUT,), (), (GOUT,), ()]


def test_work_that_an_earlier_removal_left_behind_is_assigned_again(project, first, second, api):
    part_done(project, first)
    type(first).objects.filter(id=first.id).update(is_active=False)
    api.post(API + "assignments/", {"batches": [1], "people": ["second"]})
    assert to_do() == {"second": 3}


def test_restoring_a_batch_brings_back_no_work_for_someone_who_has_left(project, lead, first, api):
    give(add_batches(project, ["gout"]), first)
    api.post(API + "batches/1/delete/")
    assert deleted_batches(project).exists()
    api.patch(member(first), {"active": False})
    api.post(API + "deleted-batches/1/restore/")
    assert to_do() == {}


def test_a_round_is_neither_held_up_by_nor_given_to_someone_who_has_left(project, first, second, api):
    labelled(project, ["gout"], {first: [[GOUT]], second: [[]]})
    api.post(API + "batches/1/rounds/")
    finish(*opened(second.assignments.get(round=2)))
    people.change_person(first, is_active=False)
    assert api.post(API + "batches/1/rounds/").status_code == 201
    assert to_do() == {"second": 1}


def test_an_adjudication_is_handed_on_with_its_pool(lead, third, api, adjudicate):
    adjudicate(third)
    api.patch(member(third), {"active": False, "judging_to": ["lead"]})
    assert to_do("adjudication") == {"lead": 1}
    [sheet] = opened(judging(lead))
    assert [span.key for span in sheet.shown.spans] == [GOUT.key]
    finish(sheet)
    assert Gold.objects.get().origin == "adjudicated"


def test_the_other_adjudicator_decides_and_gets_no_second_vote(lead, third, api, adjudicate):
    adjudicate(lead, third)
    finish(*opened(judging(lead)))
    api.patch(member(third), {"active": False, "judging_to": ["lead"]})
    assert to_do("adjudication") == {}
    assert [gold.origin for gold in Gold.objects.all()] == ["adjudicated"]


def test_a_consensus_is_handed_on(project, lead, third, person, api, adjudicate):
    adjudicate(third, fourth := person("fourth", project))
    finish(*opened(judging(third)))
    finish(*opened(judging(fourth)), [])
    api.patch(member(third), {"active": False})
    api.patch(member(fourth), {"active": False, "judging_to": ["lead"]})
    assert to_do("consensus") == {"lead": 1}
    sheet = judging(lead, "consensus").worksheets.get()
    assert api.post(f"{API}assignments/{sheet.assignment_id}/sync/", {"want": [sheet.id]}).json()["worksheets"]
    save(sheet, "submit", note="As the guidelines say.")
    assert Gold.objects.get().origin == "adjudicated"


def test_no_consensus_is_asked_of_an_adjudicator_who_has_left(lead, third, api, adjudicate):
    adjudicate(lead, third)
    finish(*opened(judging(third)))
    api.patch(member(third), {"active": False})
    finish(*opened(judging(lead)), [])
    assert to_do("consensus") == {"lead": 1}


@pytest.mark.parametrize("name", ["second", "only a name"])
def test_nobody_who_cannot_sign_in_is_offered_or_given_work(project, lead, first, second, api, pages_as, name):
    add_batches(project, [Document("1", "gout", annotator="only a name")], spans_as="annotations")
    [assignment] = give(add_batches(project, ["asthma"]), first)
    people.change_person(second, is_active=False)
    for path in ("batches/", "batches/2/", "gold/adjudication/"):
        assert f'value="{name}"' not in pages_as(lead).get(f"/p/trial/{path}").text
    refusals = [
        api.post(API + "assignments/", {"batches": [2], "people": [name], "per_document": None}),
        api.post(f"{API}assignments/{assignment.id}/reassign/", {"to": [name]}),
        api.post(API + "gold/adjudications/", {"adjudicators": [name]}),
        api.patch(member(first), {"labelling_to": [name]}),
        api.post(API + "batches/1/rounds/"),
    ]
    assert ["can sign in" in str(refusal.data) for refusal in refusals] == [True] * 5
    assert to_do() == {"first": 1}


def test_someone_whose_first_link_is_on_its_way_can_be_given_work(project, admin, api, api_as):
    add_batches(project, ["gout"])
    api_as(admin).post("/api/v1/people/", {"username": "new"})
    api.post(API + "members/", {"username": "new"})
    api.post(API + "assignments/", {"batches": [1], "people": ["new"]})
    assert to_do() == {"new": 1}


def test_a_closed_account_is_put_on_no_team(outsider, api):
    people.change_person(outsider, is_active=False)
    assert "is closed" in str(api.post(API + "members/", {"username": "outsider"}).data)


def test_whatever_follows_the_work_hears_of_a_removal(project, first, api):
    [assignment], heard = give(add_batches(project, ["gout"]), first), []

    def hear(batches, **_):
        heard.extend(batches)

    signals.work_assigned.connect(hear)
    api.patch(member(first), {"active": False})
    assert heard == [assignment.batch]
    assert default_people(project) == ["lead"]
