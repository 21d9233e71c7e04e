"""The demo's projects, which take long to build."""

from django.db import connection, transaction

from annotator.actions import backups
from annotator.db.migrating import create_tables
from annotator.models import HistoryEntry
from annotator.progress import no_progress
from forelabel.demo.projects import build_demo
from preannotate.vocabularies.cache import make_once, user_cache
from tests.released.earlier import restore_database


def add_demo():
    """Fills the empty database. The run builds the rows once, and each test gets a copy."""
    make_once(file := user_cache() / "demo.sqlite3", _record)
    restore_database(file)
    HistoryEntry.objects.latest("id").delete()  # it tells of the restore


def _record(file):
    with transaction.atomic(), backups._connected(file) as copy:
        build_demo()
        create_tables(copy)
        with transaction.atomic(using=copy.alias):
            backups._copy_rows(connection, copy, backups.own_tables(), no_progress)
        transaction.set_rollback(True)
