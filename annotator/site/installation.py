"""Readies Django and the database for a command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from annotator.errors import InputError
from annotator.site.home import default_folder
from annotator.site.terminal import notify


def load_django(*, demo: bool = False) -> None:
    import django

    if demo and not os.environ.get("FORELABEL_HOME"):
        # The demo hands out sign-in links, so it stays away from real data unless it is pointed there.
        os.environ.update(FORELABEL_HOME=str(default_folder(demo=True)), DATABASE_URL="", REDIS_URL="")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.site.settings")
    django.setup()


def ready_database(*, upgrade: bool = True) -> None:
    """Brings the database up to this version. Every command on an installation calls it first."""
    from django.core.management import call_command
    from django.db import OperationalError, connection

    from annotator.actions.migrating import pending_migrations

    try:
        if not pending_migrations(connection)[0]:
            return
    except OperationalError as error:
        raise InputError(f"The database cannot be opened: {str(error).strip()}") from error
    with _migrating_alone():
        pending, has_data = pending_migrations(connection)
        if pending and has_data and connection.vendor == "sqlite":
            _back_up()
        elif pending and has_data and not upgrade:
            raise InputError("This database is of an earlier version of Forelabel. Back it up with that version.")
        if pending:
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _migrating_alone() -> Iterator[None]:
    """Web servers and workers start together, and on PostgreSQL perhaps on several hosts."""
    from django.conf import settings
    from django.core.files import locks
    from django.db import connection

    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(hashtext('forelabel migrations'))")
        try:
            yield
        finally:
            connection.close()
    else:
        with (settings.HOME / "migrate.lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield


def _back_up() -> None:
    from django.conf import settings

    from annotator.actions.backups import save_backup

    path = settings.HOME / "backups" / f"before-upgrade-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    path.parent.mkdir(exist_ok=True)
    save_backup(path)
    notify([f"Upgrading the database. A backup of it is at {path}"])
