"""Readies Django and the database for a command."""

import os

from annotator.site.home import default_folder


def load_django(*, demo: bool = False) -> None:
    import django

    if demo and not os.environ.get("FORELABEL_HOME"):
        # The demo hands out sign-in links, so it stays away from real data unless it is pointed there.
        os.environ.update(FORELABEL_HOME=str(default_folder(demo=True)), DATABASE_URL="", REDIS_URL="")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.site.settings")
    django.setup()


def ready_database() -> None:
    """Brings the database up to this version. Every command on an installation calls it first."""
    from django.conf import settings
    from django.core.files import locks
    from django.core.management import call_command

    if _has_pending_migrations():
        with (settings.HOME / "migrate.lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            call_command("migrate", verbosity=0, skip_checks=True)


def _has_pending_migrations() -> bool:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
