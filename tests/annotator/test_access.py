"""Every route against every role. A route that is added anywhere is found here by itself."""

import re

import pytest
from django.test import Client

from annotator.access import Access
from annotator.actions import people
from annotator.text import Document, Span
from tests.annotator.routes import ROUTES, address, level
from tests.support import add_batches, finish, give, opened

PUBLIC = re.compile(r"sign-in/|sign-out/|language/|(api/v1/)?link/|api/(schema|docs)/|health|ready|sign-on/|password/")


def test_only_the_ways_in_are_public():
    unguarded = [route for route, view in ROUTES.items() if level(view, "get") in (None, Access.PUBLIC)]
    assert [route for route in unguarded if not PUBLIC.match(route)] == []


def test_a_project_s_routes_ask_for_membership_at_least():
    loose = [
        route for route, view in ROUTES.items() if "<slug:slug>" in route and level(view, "get") is Access.SIGNED_IN
    ]
    assert loose == []


@pytest.mark.parametrize("role", ["nobody", "outsider", "removed", "first", "lead", "admin"])
def test_each_route_answers_each_role_as_its_level_says(role, project, first, lead, admin, outsider, person, pages_as):
    removed = person("removed", project)
    people.change_member(project.memberships.get(user=removed), active=False)
    opened(*give(add_batches(project, ["a private text"]), first))
    user = {"outsider": outsider, "removed": removed, "first": first, "lead": lead, "admin": admin}.get(role)
    client, wrong = pages_as(user) if user else Client(), []
    for route, view in ROUTES.items():
        for method in ("get", "post", "put", "patch", "delete"):
            needed = level(view, method)
            if needed in (None, Access.PUBLIC):
                continue
            if user is None:
                refusal = 401 if route.startswith("api/") else 302
            elif "<slug:slug>" in route and role in ("outsider", "removed"):
                refusal = 404
            elif (needed is Access.LEAD and role == "first") or (needed is Access.ADMIN and role != "admin"):
                refusal = 403
            elif method == "get":
                refusal = None
            else:
                continue  # allowed, and it would change what the other routes see
            response = getattr(client, method)(address(route))
            signed_out = response.status_code == 401 or response.get("Location", "").startswith("/sign-in/")
            if refusal is None:
                right = response.status_code != 403 and response.status_code < 500 and not signed_out
            else:
                right = response.status_code == refusal and signed_out == (user is None)
            if not right:
                wrong.append((method, route, response.status_code))
    assert wrong == []


def test_a_lead_cannot_reach_another_project_s_rows_through_their_own(project, first, outsider, pages_as):
    [assignment] = give(add_batches(project, ["a private text"]), first)
    [sheet] = opened(assignment)
    client = pages_as(outsider)
    assert client.get(f"/p/other/documents/{sheet.document_id}/").status_code == 404
    assert client.get("/p/other/batches/1/").status_code == 404
    assert client.get(f"/p/other/upload/{sheet.batch.upload_id}/").status_code == 404
    assert client.post(f"/p/other/assignments/{assignment.id}/reassign/").status_code == 404
    assert (
        client.post(f"/p/other/team/{project.memberships.get(user=first).id}/", {"active": "false"}).status_code == 404
    )


def test_pages_and_the_api_refuse_a_post_without_its_csrf_token(lead):
    client = Client(enforce_csrf_checks=True)
    client.force_login(lead)
    assert client.post("/p/trial/team/", {"form": "invite"}).status_code == 403
    assert client.post("/api/v1/projects/trial/invitations/").status_code == 403


def test_pages_allow_no_inline_script_and_no_framing(lead, pages_as, settings):
    policy = pages_as(lead).get("/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_a_lead_who_labels_sees_no_spans_for_a_document_until_they_have_finished_it(project, lead, first, pages_as):
    batches = add_batches(project, [Document("1", "has gout", (Span(4, 8, "Disease"),))])
    own, other = give(batches, lead, first, condition="scratch")
    [theirs] = opened(other)
    finish(theirs, [Span(0, 3, "2")])
    client, paths = pages_as(lead), ["batches/1/", "documents/", f"documents/{theirs.document_id}/"]
    assert ["<mark" in client.get(f"/p/trial/{path}").text for path in paths] == [False] * 3
    finish(*opened(own))
    assert ["<mark" in client.get(f"/p/trial/{path}").text for path in paths] == [True] * 3
