"""A team's database, as a released version left it on PostgreSQL, is upgraded only on purpose and with a backup."""

import sqlite3
import subprocess
import sys
import uuid
import zipfile
from contextlib import closing

import psycopg2
import pytest
from django.conf import settings

from annotator.actions.backups import MEMBER
from benchmarks.support.client import answers
from benchmarks.support.installation import Installation
from benchmarks.support.processes import wait_for
from tests.released.make import READINGS, RELEASES

MIGRATE = """
from forelabel.cli.installation import load_django
load_django()
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
MigrationExecutor(connection).migrate({})
"""


def connected(url):
    connection = psycopg2.connect(url, options="-c timezone=UTC")
    connection.autocommit = True
    return closing(connection)


def sql(url, statement):
    with connected(url) as connection, connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def migrations(team):
    return set(sql(team.env["DATABASE_URL"], "SELECT app, name FROM django_migrations"))


def opened(backup, folder):
    return closing(sqlite3.connect(zipfile.ZipFile(backup).extract(MEMBER, folder)))


def sizes(database):
    tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {
        t: database.execute(f"SELECT count(*) FROM {t}").fetchone()[0]
        for t in tables
        if t.startswith(tuple(settings.OWN_APPS))
    }


@pytest.fixture
def team(site, tmp_path):
    """An installation on an empty database of its own."""
    server, name = site.parts["database"].url, f"team_{uuid.uuid4().hex}"
    sql(server, f"CREATE DATABASE {name}")
    return Installation(tmp_path / "team", DATABASE_URL=f"{server.rpartition('/')[0]}/{name}")


def fill(team, release):
    """With the tables and the rows of a release's record."""
    with opened(release, team.home / "record") as record:
        steps = record.execute("SELECT app, max(name) FROM django_migrations GROUP BY app").fetchall()
        subprocess.run([sys.executable, "-c", MIGRATE.format(steps)], env=team.env, check=True)
        with connected(team.env["DATABASE_URL"]) as connection, connection, connection.cursor() as cursor:
            for table in sizes(record):
                rows = record.execute(f"SELECT * FROM {table}")
                columns = [f'"{column[0]}"' for column in rows.description]
                insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
                cursor.executemany(insert, ([str(v) if isinstance(v, int) else v for v in row] for row in rows))
                if '"id"' in columns:
                    cursor.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")
        return sizes(record)


def test_only_an_upgrade_changes_an_earlier_version_s_database_and_only_while_it_is_not_in_use(team, tmp_path):
    rows, url = fill(team, RELEASES[0]), team.env["DATABASE_URL"]
    before = migrations(team)
    for command in (["verify"], ["user", "add", "ana"], ["worker"], ["serve", "--port", "0"]):
        assert "run `forelabel upgrade`" in team.run(*command, check=False).stderr
    with connected(url):
        assert "is in use" in team.run("upgrade", check=False).stderr

    sql(url, "UPDATE metrics_event SET at = '0001-01-01T00:00:00+01:00'")  # a year that Python cannot read
    team.run("backup", tmp_path / "asked.zip")
    with opened(tmp_path / "asked.zip", tmp_path) as copy:
        assert sizes(copy) == rows
    assert migrations(team) == before

    with connected(url):
        team.run("upgrade", "--force", "--no-backup")
    assert migrations(team) > before
    assert not (team.home / "backups").exists()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_an_upgrade_keeps_the_exports_and_leaves_a_backup_for_the_earlier_version(site, team, release, tmp_path):
    rows = fill(team, release)
    before = migrations(team)
    team.env["REDIS_URL"] = site.parts["redis"].url  # so that no worker runs the record's waiting jobs
    with team.server("--upgrade") as web:
        assert answers(f"{web.url}/ready/")
        assert "A backup of it is at" in web.log.read_text()
        assert "up to date" in team.run("upgrade").stdout
    [backup] = (team.home / "backups").iterdir()
    with opened(backup, tmp_path) as copy:
        assert (set(copy.execute("SELECT app, name FROM django_migrations")), sizes(copy)) == (before, rows)
    assert "worksheets agree with their log" in team.run("verify").stdout
    assert team.run(*READINGS["annotations"]).stdout == zipfile.ZipFile(release).read("annotations").decode()


def test_a_first_install_needs_no_upgrade_and_a_later_version_s_database_is_refused(team):
    team.run("user", "add", "ana")
    later = "INSERT INTO django_migrations (app, name, applied) VALUES ('annotator', '9999_later', now())"
    sql(team.env["DATABASE_URL"], later)
    for command in ("verify", "worker", "upgrade"):
        assert "written by a later version" in team.run(command, check=False).stderr
    assert not (team.home / "backups").exists()


def test_a_data_folder_is_not_upgraded_under_its_running_server(tmp_path):
    laptop = Installation(tmp_path)
    with laptop.server(), closing(sqlite3.connect(tmp_path / MEMBER, isolation_level=None)) as database:
        wait_for((tmp_path / "worker-alive").exists)
        database.execute("DELETE FROM django_migrations WHERE app = 'forelabel'")
        assert "is in use" in laptop.run("verify", check=False).stderr
    assert "A backup of it is at" in laptop.run("verify").stderr
