"""A fixed cast: `admin`, `lead`, the annotators `first`, `second` and `third`, and an `outsider`."""

import gc
import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.management.commands import migrate
from django.db import connection
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from annotator.actions import people, projects
from annotator.db.migrating import create_tables
from annotator.models import Role
from annotator.text import Attribute, Label
from tests.sizes import LONG, NOT_LONG, tries
from tests.support import PASSWORD, need

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=tries(50),
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(LONG) and not item.nodeid.startswith(NOT_LONG):
            item.add_marker("long")


def pytest_collection_finish():
    gc.freeze()  # or each full collection scans every module and test


@receiver(connection_created)
def _commit_without_waiting_for_the_disk(connection, **signal):
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA synchronous=OFF")


@pytest.fixture(scope="session")
def django_db_setup(request):
    """The tables come straight from the models, as in a new installation."""
    post_migrate.receivers.clear()  # Django would store its permissions, which nothing reads, after every flush
    with patch.object(migrate.Command, "handle", lambda *_, **__: create_tables(connection)):
        request.getfixturevalue("django_db_setup")


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("FORELABEL_TEST_DATA", "")
    need(folder and Path(folder).is_dir(), "set FORELABEL_TEST_DATA to the folder of public corpora")
    return Path(folder)


@pytest.fixture
def no_indexes(settings, monkeypatch):
    """No vocabulary has an index yet, whatever other tests have built."""
    shutil.rmtree(settings.HOME / "cache", ignore_errors=True)
    monkeypatch.setenv("FORELABEL_CACHE", str(settings.HOME / "cache"))


@pytest.fixture(autouse=True)
def _jobs_wait_to_be_run(settings):
    """Tests run jobs themselves, with `run_jobs`, unless they start a worker."""
    settings.REDIS_URL = ""


@pytest.fixture
def person(db):
    def create(name, project=None, role=Role.ANNOTATOR, admin=False):
        user = people.create_user(name, admin=admin)
        user.set_password(PASSWORD)
        user.save()
        if project:
            people.add_member(project, user, role=role)
        return user

    return create


@pytest.fixture
def project(db):
    """Labels with the ids and keys 1, 2 and 3, and no sources of suggestions."""
    labels = [
        Label("Disease", attributes=(Attribute("severity", ("mild", "severe")),)),
        Label("Drug"),
        Label("Abbreviation", overlap="any"),
    ]
    return projects.create_project(None, name="Trial", slug="trial", labels=labels)


@pytest.fixture
def admin(person):
    return person("admin", admin=True)


@pytest.fixture
def lead(person, project):
    return person("lead", project, Role.LEAD)


@pytest.fixture
def first(person, project):
    return person("first", project)


@pytest.fixture
def second(person, project):
    return person("second", project)


@pytest.fixture
def third(person, project):
    return person("third", project)


@pytest.fixture
def outsider(person):
    """Leads another project."""
    return person("outsider", projects.create_project(None, name="Other", labels=[Label("Gene")]), Role.LEAD)


@pytest.fixture
def pages_as():
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def api_as():
    def sign_in(user):
        client = APIClient()
        client.default_format = "json"
        client.force_authenticate(user)
        return client

    return sign_in


@pytest.fixture
def api(lead, api_as):
    """The lead's client."""
    return api_as(lead)
