import pytest

from tests.curation.concordance.cast import add_corpus


@pytest.fixture
def corpus(project):
    return add_corpus(project)
