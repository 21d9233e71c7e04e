"""An upgrade signs nobody out, since changes may be waiting in a page that is open."""

import zipfile
from contextlib import closing
from sqlite3 import connect

import pytest
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore

from annotator.actions import backups
from annotator.models import User
from benchmarks.scale.furnishing import LEAD
from benchmarks.support.client import Client
from benchmarks.support.installation import Installation
from tests.released.make import RELEASES

RELEASED_BACKEND = "annotator.site.signed_in.Backend"


def sign_in_as_released(file, session_key):
    """A record is a backup, and so has no sessions of its own."""
    with closing(connect(file)) as database, database:
        [(pk, password)] = database.execute("SELECT id, password FROM annotator_user WHERE username = ?", [LEAD])
        proof = User(password=password).get_session_auth_hash()
        data = SessionStore().encode(
            {SESSION_KEY: str(pk), BACKEND_SESSION_KEY: RELEASED_BACKEND, HASH_SESSION_KEY: proof}
        )
        rows = [(session_key, data), ("damaged", "not a session")]
        database.executemany("INSERT INTO django_session VALUES (?, ?, '2999-01-01 00:00:00')", rows)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_whoever_was_signed_in_still_is(release, tmp_path, settings):
    settings.SECRET_KEY = "only-for-this-test-" * 4
    site = Installation(tmp_path, FORELABEL_SECRET_KEY=settings.SECRET_KEY)
    sign_in_as_released(zipfile.ZipFile(release).extract(backups.MEMBER, site.home), "from-before")
    with site.server() as server:
        browser = Client(server.url)
        browser.http.cookies.set(settings.SESSION_COOKIE_NAME, "from-before")
        assert browser.get("/api/v1/me/")["username"] == LEAD
