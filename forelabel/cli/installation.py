"""Readies Django and the database for a command."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from annotator.errors import InputError
from forelabel.cli.terminal import notify, progress_bar
from forelabel.home import default_folder
from forelabel.unused_extras import as_if_not_installed

if TYPE_CHECKING:
    from annotator.db.migrating import Migrations

LOOKS_FOR_OTHERS = 8  # half a second apart, since a program that has just been stopped takes a moment to go


def load_django(*, demo: bool = False) -> None:
    import django

    if demo and not os.environ.get("FORELABEL_HOME"):
        # The demo hands out sign-in links, so it stays away from real data unless it is pointed there.
        os.environ.update(FORELABEL_HOME=str(default_folder(demo=True)), DATABASE_URL="", REDIS_URL="")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forelabel.settings")
    with as_if_not_installed("requests", "yaml", "pygments"):
        import rest_framework.compat  # noqa: F401
    django.setup()


def acting_as_command() -> AbstractContextManager[None]:
    """History says of what is done in here that it came by command."""
    from annotator import history
    from annotator.models import Via

    return history.acting(history.Actor(Via.COMMAND))


def ready_database() -> None:
    """Creates the tables, or upgrades a SQLite database. Every command on an installation calls it first.

    It leaves the upgrade of a team's database to `upgrade`.
    """
    from django.db import connection

    if not _migrations().pending:
        return
    with _migrating_alone():
        if connection.vendor == "postgresql" and is_outdated():
            raise InputError(
                "This database is of an earlier version of Forelabel, and nothing in it was changed. Use that version,"
                " or stop its web server and workers and run `forelabel upgrade`, which makes a backup first."
            )
        _migrate(back_up=True, force=False)


def upgrade_database(*, back_up: bool = True, force: bool = False) -> None:
    if _migrations().pending:
        with _migrating_alone():
            _migrate(back_up=back_up, force=force)


def is_outdated() -> bool:
    """Whether an earlier version has written the database."""
    migrations = _migrations()
    return migrations.pending and migrations.begun


def _migrations() -> "Migrations":
    from django.db import OperationalError, connection

    from annotator.db.migrating import migrations_of

    try:
        return migrations_of(connection)
    except OperationalError as error:
        raise InputError(f"The database cannot be opened: {str(error).strip()}") from error


def _migrate(*, back_up: bool, force: bool) -> None:
    from django.core.management import call_command
    from django.db import connection

    from annotator.db.migrating import create_tables

    create_tables(connection)
    if is_outdated():
        if not force and _stays_in_use():
            raise InputError(
                "This database is of an earlier version of Forelabel, and is in use, so nothing in it was changed. Stop"
                " its web server and workers first. If something else is connected, run `forelabel upgrade --force`."
            )
        if back_up:
            _back_up()
    call_command("migrate", verbosity=0, skip_checks=True)


def _stays_in_use() -> bool:
    """Whether another program keeps using the database.

    The earlier version would break on the new tables, and what it saved meanwhile would be in no backup.
    """
    for _ in range(LOOKS_FOR_OTHERS):
        if not _is_in_use():
            return False
        time.sleep(0.5)
    return True


def _is_in_use() -> bool:
    from django.db import connection

    from forelabel.servers import vital_signs

    if connection.vendor == "sqlite":
        return any(map(vital_signs.is_fresh, (vital_signs.PARENT, vital_signs.WORKER)))  # 0.2.0 gives only the latter
    with connection.cursor() as cursor:
        # Programs that wait for `_migrating_alone` have started with this one.
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename IS NOT NULL"
            " AND pid NOT IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')"
        )
        return cursor.fetchone() is not None


@contextmanager
def _migrating_alone() -> Iterator[None]:
    """Lets one program migrate at a time: servers and workers start together, and perhaps on several hosts."""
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
    with progress_bar("Backing up") as report:
        save_backup(path, report)
    notify([f"Upgrading the database. A backup of it is at {path}"])
