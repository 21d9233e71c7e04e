import pytest


@pytest.fixture
def third(person, project):
    return person("third", project)


@pytest.fixture
def judges(person, project):
    return [person("judge one", project), person("judge two", project)]
