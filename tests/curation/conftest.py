import pytest


@pytest.fixture
def judges(person, project):
    return [person("judge one", project), person("judge two", project)]
