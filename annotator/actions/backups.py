"""A backup is a zip with one SQLite file in it, whichever database it came from.

So it can be read without Forelabel, and a later version restores it by migrating it as it would its own database.
"""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor

from annotator import history
from annotator.db import NOT_BACKED_UP
from annotator.db.bulk import insert_stored
from annotator.db.migrating import create_tables_like, migrations_of
from annotator.errors import InputError
from annotator.history.entries.upkeep import BackupRestored
from annotator.models import User
from annotator.models.files import FileChunk
from annotator.progress import ProgressCallback, no_progress
from annotator.queries.projects import installation_is_empty

MEMBER = "forelabel.sqlite3"
_COPY = "backup"


def write_backup(out: IO[bytes], progress: ProgressCallback = no_progress) -> None:
    """Writes a backup of everything as it is at one moment, but for the sessions of those who are signed in.

    The database may be of an earlier version, and then that version can restore the backup too.
    """
    with _scratch_file() as file:
        if connection.vendor == "sqlite":
            _copy_pages(file)
        else:
            with _connected(file) as copy, transaction.atomic():
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                tables = own_tables(create_tables_like(connection, copy))
                tables = [model for model in tables if model._meta.db_table not in NOT_BACKED_UP]
                with transaction.atomic(using=_COPY):
                    _copy_rows(connection, copy, tables, progress)
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(file, MEMBER)


def save_backup(path: Path, progress: ProgressCallback = no_progress) -> None:
    """Writes a backup to a file that only its owner can read. It replaces an older file only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
            write_backup(out, progress)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_backup(path: Path) -> bool:
    """Whether a file is a backup, and so may be overwritten by one. An empty file, as `mktemp` leaves it, counts."""
    if not zipfile.is_zipfile(path):
        return path.is_file() and path.stat().st_size == 0
    with zipfile.ZipFile(path) as archive:
        return archive.namelist() == [MEMBER]


def restore(backup: IO[bytes], name: str, progress: ProgressCallback = no_progress) -> None:
    """Fills an empty installation from a backup, all or nothing. `name` is the file's, for messages."""
    if not installation_is_empty():
        raise InputError(
            "This installation already has people or projects. Restore into a new data folder or database."
        )
    with _scratch_file() as file:
        _unpack(backup, name, file)
        with _opened(file) as copy, transaction.atomic():
            for model in own_tables():  # a running server has left its first link, and perhaps a job
                connection.cursor().execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            _copy_rows(copy, connection, own_tables(), progress)
            for statement in connection.ops.sequence_reset_sql(no_style(), own_tables()):
                connection.cursor().execute(statement)
            history.record(None, BackupRestored(Path(name).name))
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")


def own_tables(registry: Apps = apps) -> list[type[models.Model]]:
    """The models of Forelabel's own apps."""
    return [
        model for model in registry.get_models(include_auto_created=True) if model._meta.app_label in settings.OWN_APPS
    ]


@contextmanager
def _scratch_file() -> Iterator[Path]:
    """In the data folder, which is private and on a real disk; the system's temporary folder may be neither."""
    with TemporaryDirectory(prefix="scratch-", dir=settings.HOME) as folder:
        yield Path(folder, MEMBER)


@contextmanager
def _opened(file: Path) -> Iterator[Any]:
    """A scratch database, brought up to this version."""
    with _connected(file) as copy:
        if migrations_of(copy).pending:
            executor = MigrationExecutor(copy)
            executor.migrate(executor.loader.graph.leaf_nodes())
        yield copy


@contextmanager
def _connected(file: Path) -> Iterator[Any]:
    """Only this thread knows of the connection."""
    from django.db.backends.sqlite3.base import DatabaseWrapper

    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file)}
    options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY; PRAGMA trusted_schema=OFF"}
    copy = DatabaseWrapper(connections.configure_settings({"default": given | {"OPTIONS": options}})["default"], _COPY)
    connections[_COPY] = copy
    try:
        yield copy
    finally:
        copy.close()
        del connections[_COPY]


def _copy_pages(file: Path) -> None:
    """In one step, since a copy in several starts again at every save. Saves wait for it unless SQLite has WAL."""
    connection.ensure_connection()
    with closing(sqlite3.connect(file, isolation_level=None)) as copy:
        copy.execute("PRAGMA synchronous=OFF")
        connection.connection.backup(copy, sleep=0.005)
        copy.executescript("PRAGMA journal_mode=DELETE; PRAGMA secure_delete=ON")
        tables = set(connection.introspection.table_names())
        if Session._meta.db_table in tables:
            copy.execute(f"DELETE FROM {Session._meta.db_table}")
        if sum(copy.execute(f"DELETE FROM {table}").rowcount for table in tables & NOT_BACKED_UP):
            copy.execute("VACUUM")


def _unpack(backup: IO[bytes], name: str, file: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive, archive.open(MEMBER) as packed:
            if (size := archive.getinfo(MEMBER).file_size) > shutil.disk_usage(file.parent).free:
                raise InputError(f"it needs {size >> 20:,} MB in the data folder, which has less free", place=name)
            with file.open("wb") as copy:
                shutil.copyfileobj(packed, copy, 1 << 20)
        with closing(sqlite3.connect(file)) as database:
            database.execute(f"SELECT id FROM {User._meta.db_table} LIMIT 1")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, sqlite3.DatabaseError) as error:
        raise InputError("this is not a Forelabel backup, or it is damaged", place=name) from error


def _copy_rows(source: Any, target: Any, tables: list[type[models.Model]], progress: ProgressCallback) -> None:
    """As they are stored, without decoding them. References are checked when the caller commits."""
    total, done = sum(_count(source, model) for model in tables), 0
    for model in tables:
        fields, table = tuple(model._meta.concrete_fields), model._meta.db_table
        columns = ", ".join(_readable(source, field) for field in fields)
        with source.chunked_cursor() as cursor:
            cursor.execute(f"SELECT {columns} FROM {source.ops.quote_name(table)}")
            while rows := cursor.fetchmany(8 if table == FileChunk._meta.db_table else 500):
                insert_stored(target, fields, rows if source.vendor == "sqlite" else _for_sqlite(target, fields, rows))
                progress(done := done + len(rows), total)


def _readable(source: Any, field: Any) -> str:
    """A column, as SQL."""
    column = source.ops.quote_name(field.column)
    if source.vendor == "sqlite":
        return f"+{column}"  # the driver parses plain columns by their declared type
    if isinstance(field, models.DateTimeField):  # PostgreSQL holds years that Python cannot
        return f"CASE WHEN {column} IS NOT NULL THEN least(greatest({column}, '0001-01-02Z'), '9999-12-30Z') END"
    return column


def _count(database: Any, model: type[models.Model]) -> int:
    with database.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {database.ops.quote_name(model._meta.db_table)}")
        return cursor.fetchone()[0]


def _for_sqlite(target: Any, fields: Any, rows: list[Any]) -> list[Any]:
    rows = [list(row) for row in rows]
    for index, field in enumerate(fields):
        for row in rows if isinstance(field, models.DateTimeField | models.UUIDField) else ():
            row[index] = field.get_db_prep_value(row[index], target, prepared=True)
    return rows
