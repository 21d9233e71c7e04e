"""Brings a database's tables to the right version: a new one's, or those of a copy."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from annotator.errors import InputError

Step = tuple[str, str]  # a migration's app and name


class Migrations(NamedTuple):
    pending: bool  # the database lacks some of this version's
    begun: bool  # it has had any at all


def migrations_of(database: Any) -> Migrations:
    """How far a database has been migrated. It refuses one that a later version has written."""
    executor = MigrationExecutor(database)
    applied = executor.loader.applied_migrations
    if any(app in settings.OWN_APPS and (app, name) not in executor.loader.disk_migrations for app, name in applied):
        raise InputError("This data was written by a later version of Forelabel. Upgrade Forelabel first.")
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return Migrations(bool(pending), any(app in settings.OWN_APPS for app, _ in applied))


def create_tables(database: Any) -> None:
    """Gives a new database today's tables at once. Going through the migrations takes longer with every release."""
    executor = MigrationExecutor(database)
    if not executor.loader.applied_migrations:
        _create(executor, apps, executor.loader.graph.leaf_nodes())


def create_earlier_tables(empty: Any, steps: Collection[Step]) -> Apps:
    """Gives an empty database the tables that these migrations leave, likewise at once. Returns their models."""
    executor = MigrationExecutor(empty)
    known = [step for step in sorted(executor.loader.graph.nodes) if step in steps]
    models = executor.loader.project_state(known).apps
    _create(executor, models, known)
    return models


def create_tables_like(original: Any, empty: Any) -> Apps:
    """Gives an empty database the tables of another, which may be of an earlier version. Returns their models."""
    return create_earlier_tables(empty, MigrationRecorder(original).applied_migrations())


def _create(executor: MigrationExecutor, models: Apps, steps: list[Step]) -> None:
    executor.recorder.ensure_schema()
    with executor.connection.schema_editor() as editor:
        for model in models.get_models():
            editor.create_model(model)
        for migration, _ in executor.migration_plan(steps):
            executor.record_migration(migration)
