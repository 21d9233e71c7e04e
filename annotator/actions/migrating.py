from typing import Any

from django.db.migrations.executor import MigrationExecutor

from annotator.errors import InputError

OURS = ("annotator", "preannotate", "metrics")


def pending_migrations(database: Any) -> tuple[bool, bool]:
    """Whether the database lacks migrations of this version, and whether it has had any at all."""
    executor = MigrationExecutor(database)
    applied = executor.loader.applied_migrations
    if any(app in OURS and (app, name) not in executor.loader.disk_migrations for app, name in applied):
        raise InputError("This data was written by a later version of Forelabel. Upgrade Forelabel first.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes())), any(app in OURS for app, _ in applied)
