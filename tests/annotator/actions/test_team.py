from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions import links, people
from annotator.errors import InputError
from annotator.models import Link, User
from tests.annotator.cast import join


def test_an_invitation_lets_in_as_many_as_it_says_in_its_role(project):
    path = links.invite(project, role="lead", people=2)
    assert [join(path, name).status_code for name in ("Ana Núñez", "b", "c")] == [302, 302, 404]
    assert sorted(project.memberships.values_list("user__username", "role")) == [("Ana Núñez", "lead"), ("b", "lead")]
    assert not User.objects.filter(is_superuser=True).exists()


def test_a_refused_sign_up_does_not_use_the_link(project, first):
    path = links.invite(project, role="annotator")
    assert "is taken" in join(path, "FIRST").text
    assert "too common" in join(path, "new", "password").text
    assert join(path, "new").status_code == 302


def test_an_expired_link_is_dead_and_no_secret_is_stored(project):
    path = links.invite(project, role="annotator")
    assert path.split("/")[-2] not in str(list(Link.objects.values()))
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(path, "late").status_code == 404


def test_an_invitation_never_lowers_a_role(project, lead, pages_as):
    pages_as(lead).post(links.invite(project, role="annotator"))
    assert project.memberships.get(user=lead).role == "lead"


def test_the_last_lead_cannot_leave(project, lead):
    with pytest.raises(InputError, match="needs a lead"):
        people.change_member(project.memberships.get(user=lead), active=False)
    assert project.memberships.get(user=lead).active


def test_an_invitation_from_the_api_has_the_public_address(lead, api_as, settings):
    settings.PUBLIC_URL = "https://label.example.org"
    made = api_as(lead).post("/api/v1/projects/trial/invitations/", {})
    assert made.data["url"].startswith("https://label.example.org/link/")
