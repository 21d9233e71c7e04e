import pytest

from tests.preannotate.model_file.cast import charts, trained
from tests.preannotate.saved_models.cast import with_gold


@pytest.fixture(autouse=True)
def _own_home(settings, tmp_path):
    settings.HOME = tmp_path


@pytest.fixture
def labelled(project):
    return with_gold(project, charts(30))


@pytest.fixture
def packed():
    return trained().to_bytes()
