import pytest

from tests.annotator.actions.importing.cast import Lead


@pytest.fixture
def leading(lead, api_as):
    return Lead(api_as(lead))
