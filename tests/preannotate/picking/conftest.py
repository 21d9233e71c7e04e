import pytest

from tests.preannotate.picking.cast import add_pool, label
from tests.support import give


@pytest.fixture
def pool(project):
    return add_pool(project)


@pytest.fixture
def trained(project, pool, first):
    """The first batch of three is labelled."""
    give(pool[:1], first)
    label(project, first)
