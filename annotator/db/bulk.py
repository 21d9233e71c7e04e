"""Writes many rows without building a model instance for each, which is most of what `bulk_create` costs."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from annotator.db.fields import StructField
from annotator.db.postgresql import copy_rows, update_at_once

FEW_ROWS = 5  # these are not worth the further round trip of a COPY
MANY_ROWS = 100  # beyond these, planning a statement for each row takes PostgreSQL longer than changing it


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Inserts `rows`, which hold the fields in `names`. Other fields take their value from `same`, or their default."""
    database = connections[DEFAULT_DB_ALIAS]
    varying, constant = _fields(model, tuple(names))
    given = {model._meta.get_field(name): getattr(value, "pk", value) for name, value in same.items()}
    others = [given[field] if field in given else field.get_default() for field in constant]
    [tail] = _for_database(database, constant, [others])
    values = [row + tail for row in _for_database(database, varying, rows)]
    if len(values) > FEW_ROWS:
        insert_stored(database, varying + constant, values)
    elif values:
        _for_each(database, _insertion(varying + constant), values)


def insert_stored(database: Any, fields: tuple[Any, ...], rows: Sequence[Sequence[Any]]) -> None:
    """Inserts values that are in their stored form, which may be the other database's."""
    if database.vendor == "postgresql":
        copy_rows(database, _table_and_columns(fields), rows)
    else:
        _for_each(database, _insertion(fields), rows)


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Sets the fields in `names`. Each row holds their values and then the primary key."""
    database = connections[DEFAULT_DB_ALIAS]
    fields = _fields(model, tuple(names))[0]
    values = _for_database(database, fields, rows)
    if database.vendor == "postgresql" and len(values) > MANY_ROWS:
        update_at_once(database, (*fields, model._meta.pk), values)
    else:
        _for_each(database, _update(fields), values)


def _for_each(database: Any, sql: str, rows: Sequence[Sequence[Any]]) -> None:
    with database.cursor() as cursor:
        if len(rows) == 1:
            cursor.execute(sql, rows[0])
        elif database.vendor == "postgresql":  # whose `executemany` waits for an answer to each row
            from psycopg2.extras import execute_batch

            with database.wrap_database_errors:
                execute_batch(cursor.cursor, sql, rows, page_size=500)
        else:
            cursor.executemany(sql, rows)


@cache
def _fields(model: type[models.Model], names: tuple[str, ...]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The named ones, and the others."""
    named = tuple(model._meta.get_field(name) for name in names)
    return named, tuple(field for field in model._meta.concrete_fields if field not in named and not field.auto_created)


def _table_and_columns(fields: tuple[Any, ...]) -> str:
    return f"{connection.ops.quote_name(fields[0].model._meta.db_table)} ({', '.join(map(_column, fields))})"


@cache
def _insertion(fields: tuple[Any, ...]) -> str:
    return f"INSERT INTO {_table_and_columns(fields)} VALUES ({', '.join(['%s'] * len(fields))})"


@cache
def _update(fields: tuple[Any, ...]) -> str:
    meta, settings = fields[0].model._meta, ", ".join(f"{_column(field)} = %s" for field in fields)
    return f"UPDATE {connection.ops.quote_name(meta.db_table)} SET {settings} WHERE {_column(meta.pk)} = %s"


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _for_database(database: Any, fields: Sequence[Any], rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    values = [list(row) for row in rows]
    for index, field in enumerate(fields):
        if isinstance(field, StructField):
            for row in values:
                row[index] = field.get_prep_value(row[index])
        elif isinstance(field, models.DateTimeField):
            for row in values:
                row[index] = field.get_db_prep_save(row[index], database)
    return values
