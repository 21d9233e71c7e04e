import pytest

from annotator.models import Role
from tests.annotator.cast import API
from tests.openid_provider import set_up_provider


@pytest.fixture
def provider(db, settings):
    with set_up_provider(settings) as server:
        yield server


@pytest.fixture
def invite(api_as):
    return lambda by, role="annotator": api_as(by).post(API + "invitations/", {"role": role, "people": 9}).data["url"]


@pytest.fixture
def change(project, lead, api_as):
    def patch(user, **changes):
        return api_as(lead).patch(f"{API}members/{project.memberships.get(user=user).id}/", changes)

    return patch


@pytest.fixture
def deputy(person, project):
    return person("deputy", project, Role.LEAD)
