"""Brings a database's tables to the right version: a new one's, or those of a copy."""

from typing import Any, NamedTuple

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from annotator.errors import InputError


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
    if executor.loader.applied_migrations:
        return
    executor.recorder.ensure_schema()
    with database.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        for step, _ in executor.migration_plan(executor.loader.graph.leaf_nodes()):
            executor.record_migration(step)


def migrate_like(original: Any, empty: Any) -> Apps:
    """Gives an empty database the tables of another, which may be of an earlier version. Returns their models."""
    applied, executor = MigrationRecorder(original).applied_migrations(), MigrationExecutor(empty)
    latest = executor.loader.graph.leaf_nodes()
    plan = [(step, False) for step, _ in executor.migration_plan(latest) if (step.app_label, step.name) in applied]
    return executor.migrate(latest, plan).apps
