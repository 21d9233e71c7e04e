"""Databases as earlier versions had them, for tests of what a migration does to their rows."""

import io
import zipfile
from contextlib import contextmanager
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from annotator.actions import backups
from annotator.db.migrating import create_earlier_tables


@contextmanager
def restoring_from(app, migration):
    """Gives `make(model, **fields)` for rows of that time. At its end, they are restored into the test's database."""
    with backups._scratch_file() as file:
        with backups._connected(file) as copy:
            old = create_earlier_tables(copy, [(app, migration)])
            yield lambda model, **fields: old.get_model(app, model).objects.using(copy.alias).create(**fields)
        restore_database(file)


def mend_rows(migration):
    """Runs a migration that changes no table, on today's."""
    for step in import_module(migration).Migration.operations:
        step.code(apps, SimpleNamespace(connection=connection))


def restore_database(file):
    with zipfile.ZipFile(backup := io.BytesIO(), "w") as archive:
        archive.write(file, backups.MEMBER)
    backups.restore(backup, "old.zip")
