"""Passwords, their limits and links, API tokens, and what an admin does with people."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotator.actions import accounts, attempts, links, people
from annotator.errors import InputError
from annotator.models import ApiToken, Attempt, Link, Worksheet
from annotator.queries.people import admins, called
from forelabel.environment import MailServer
from tests.support import PASSWORD, add_batches, finish, give, opened, run_jobs

NEW = "quite-another-phrase"


def sign_in(name, password=PASSWORD, **request):
    return Client().post("/sign-in/", {"username": name, "password": password}, **request)


def shown_once(response):
    """The secret on the page that a form leads to. Reloading that page neither shows it nor makes another."""
    page, reloaded = (response.client.get(response.url).text for _ in range(2))
    assert "shown-once" not in reloaded
    return re.search(r'id="shown-once" readonly value="([^"]+)"', page)[1]


def with_token(secret):
    return Client(headers={"Authorization": f"Token {secret}"})


def test_a_name_is_the_same_in_any_case_on_both_databases(person):
    person("José Ñu")
    assert sign_in(" JOSÉ  ñu").url == "/"
    with pytest.raises(InputError, match="taken"):
        person("JOSÉ ÑU")


@pytest.mark.parametrize("wanted", ["https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere", "account"])
def test_signing_in_leads_only_to_a_page_of_this_site(first, wanted):
    assert Client().post("/sign-in/", {"username": "first", "password": PASSWORD, "next": wanted}).url == "/"
    assert Client().post("/sign-in/?next=/account/", {"username": "first", "password": PASSWORD}).url == "/account/"


def test_guessing_is_stopped_for_a_while_but_does_not_lock_out_the_person_elsewhere(first, second):
    assert [sign_in("first", "wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    assert sign_in("FIRST").status_code == 429
    assert sign_in("first", headers={"X-Forwarded-For": "192.0.2.9"}).status_code == 429
    assert sign_in("second").status_code == 302
    assert sign_in("first", REMOTE_ADDR="192.0.2.1").status_code == 302
    Attempt.objects.update(at=timezone.now() - attempts.ATTEMPTS_COUNT_FOR)
    assert sign_in("first").status_code == 302


def test_guessing_from_many_addresses_or_at_many_names_is_stopped_too(first, monkeypatch):
    monkeypatch.setattr(attempts, "MOST_ATTEMPTS", {"both": 5, "who": 3, "address": 3})
    assert [sign_in("first", "x", REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(4)] == [200, 200, 200, 429]
    assert [sign_in(f"name {n}", "x").status_code for n in range(4)] == [200, 200, 200, 429]


def test_behind_a_proxy_only_the_address_that_it_added_counts(first, settings):
    settings.PROXIES = 1
    for n in range(5):
        sign_in("first", "wrong", headers={"X-Forwarded-For": f"198.51.100.{n}, 192.0.2.1"})
    assert sign_in("first", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 429
    assert sign_in("first", headers={"X-Forwarded-For": "192.0.2.2"}).status_code == 302


def test_a_new_password_needs_the_present_one_and_ends_the_other_sessions(first, pages_as):
    here, elsewhere = pages_as(first), pages_as(first)
    change = {"form": "password", "password": NEW}
    assert "not your present password" in here.post("/account/", {**change, "current": "wrong"}).text
    assert "too common" in here.post("/account/", {**change, "current": PASSWORD, "password": "password1"}).text
    here.post("/account/", {**change, "current": PASSWORD})
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert (sign_in("first").status_code, sign_in("first", NEW).status_code) == (200, 302)


def test_an_admin_s_link_resets_a_password_once_and_ends_every_other_way_in(admin, first, pages_as):
    session, script = pages_as(first), with_token(accounts.new_token(first, name="script")[1])
    older, link = (shown_once(pages_as(admin).post(f"/admin/people/{first.id}/password-link/")) for _ in range(2))
    assert Client().post(link, {"password": NEW}).url == "/"
    assert [Client().get(used).status_code for used in (link, older)] == [404, 404]
    assert (session.get("/").status_code, script.get("/api/v1/me/").status_code) == (302, 401)
    assert sign_in("first", NEW).status_code == 302


def test_a_password_link_lifts_the_lockout_of_its_owner_alone(first, second):
    for name in ["first", "second"] * 5:
        sign_in(name, "wrong")
    assert sign_in("first").status_code == 429
    Client().post(links.password_link(first), {"password": NEW})
    assert (sign_in("first", NEW).status_code, sign_in("second").status_code) == (302, 429)


def test_reloading_the_team_page_makes_no_second_invitation(lead, pages_as):
    assert "/link/" in shown_once(pages_as(lead).post("/p/trial/team/", {"form": "invite"}))
    assert Link.objects.count() == 1


def test_links_expire(project, first):
    paths = [links.invite(project, role="annotator", days=1), links.password_link(first)]
    assert [Client().get(path).status_code for path in paths] == [200, 200]
    Link.objects.update(expires_at=timezone.now())
    assert [Client().get(path).status_code for path in paths] == [404, 404]


def test_a_link_is_mailed_only_to_a_known_address_and_the_page_does_not_tell(first, settings, mailoutbox, pages_as):
    assert "<form" not in Client().get("/password/").text.split("<main")[1]
    settings.MAIL, settings.PUBLIC_URL = MailServer("forelabel@example.org", {}), "http://testserver"
    pages_as(first).post("/account/", {"form": "mail", "email": "First@example.org", "current": PASSWORD})
    for address in ("first@example.org", "nobody@example.org"):
        assert "on its way" in Client().post("/password/", {"email": address}).text
    assert run_jobs() == []
    [mail] = mailoutbox
    assert mail.to == ["First@example.org"]
    assert Client().post(re.search(r"http\S+", mail.body)[0], {"password": NEW}).url == "/"
    answers = [Client().post("/password/", {"email": "first@example.org"}).text for _ in range(5)]
    assert "Too many tries" in answers[-1]


def test_a_token_is_kept_only_as_a_hash_and_can_be_revoked_only_by_its_owner(first, second, pages_as):
    secret = shown_once(pages_as(first).post("/account/", {"form": "token", "name": "script", "days": ""}))
    token = ApiToken.objects.get()
    assert token.expires_at is None
    assert secret[:8] not in str(list(ApiToken.objects.values()))
    assert with_token(secret).get("/api/v1/me/").json()["username"] == "first"
    assert with_token(token.digest).get("/api/v1/me/").status_code == 401
    assert with_token(secret).post("/api/v1/me/tokens/", {"name": "more"}).status_code == 403
    assert pages_as(second).post(f"/account/tokens/{token.id}/revoke/").status_code == 404
    pages_as(first).post(f"/account/tokens/{token.id}/revoke/")
    assert with_token(secret).get("/api/v1/me/").status_code == 401


def test_a_token_ends_on_its_day(first):
    token, secret = accounts.new_token(first, name="script", days=2)
    assert timedelta(days=1) < token.expires_at - timezone.now() <= timedelta(days=2)
    ApiToken.objects.update(expires_at=timezone.now())
    assert with_token(secret).get("/api/v1/me/").status_code == 401


def test_closing_an_account_ends_every_way_in_and_keeps_the_work(project, admin, first, pages_as, api_as):
    finish(*opened(*give(add_batches(project, ["gout"]), first)))
    session, link = pages_as(first), links.password_link(first)
    script = with_token(accounts.new_token(first, name="script")[1])
    assert api_as(admin).patch(f"/api/v1/people/{first.id}/", {"is_active": False}).status_code == 200
    answers = [session.get("/"), script.get("/api/v1/me/"), Client().get(link), sign_in("first")]
    assert [answer.status_code for answer in answers] == [302, 401, 404, 200]
    assert Worksheet.objects.final().get().user == first


def test_the_last_admin_stays(admin, first):
    for change in ({"is_superuser": False}, {"is_active": False}):
        with pytest.raises(InputError, match="needs an admin"):
            people.change_person(admin, **change)
    people.change_person(first, is_superuser=True)
    people.change_person(admin, is_superuser=False)
    assert list(admins()) == [first]


def test_an_admin_adds_and_renames_a_person(admin, first, pages_as):
    client = pages_as(admin)
    link = shown_once(client.post("/admin/people/", {"username": "Nuria"}))
    assert Client().post(link, {"password": NEW}).url == "/"
    page, details = f"/admin/people/{called('nuria').id}/", {"form": "details", "is_active": "true"}
    assert "is taken" in client.post(page, {**details, "username": "FIRST"}).text
    client.post(page, {**details, "username": "Nuria Gil"})
    assert sign_in("nuria gil", NEW).status_code == 302
    assert "Nuria Gil" in client.get("/admin/people/?q=GIL").text
