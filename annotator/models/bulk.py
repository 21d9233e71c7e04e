"""Writes many rows without building a model instance for each, which is most of what `bulk_create` costs."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from annotator.models.fields import StructField


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Inserts `rows`, which hold the fields in `names`. Other fields take their value from `same`, or their default."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, varying, constant = _insertion(model, tuple(names))
    template = model(**same)
    tail = tuple(field.get_db_prep_save(field.pre_save(template, add=True), database) for field in constant)
    values = [(*row, *tail) for row in _for_database(varying, rows)]
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            from psycopg2.extras import execute_values

            with database.wrap_database_errors:
                execute_values(cursor.cursor, sql + "%s", values, page_size=1000)
        else:
            cursor.executemany(f"{sql}({', '.join(['%s'] * (len(varying) + len(constant)))})", values)


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Sets the fields in `names`. Each row holds their values and then the primary key."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _update(model, tuple(names))
    values = _for_database(fields, rows)
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            from psycopg2.extras import execute_batch

            with database.wrap_database_errors:
                execute_batch(cursor.cursor, sql, values, page_size=500)
        else:
            cursor.executemany(sql, values)


@cache
def _insertion(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any], list[Any]]:
    """The statement up to its values, the named fields, and the others."""
    varying: list[Any] = [model._meta.get_field(name) for name in names]
    constant = [field for field in model._meta.concrete_fields if field not in varying and not field.auto_created]
    columns = ", ".join(_column(field) for field in (*varying, *constant))
    return f"INSERT INTO {connection.ops.quote_name(model._meta.db_table)} ({columns}) VALUES ", varying, constant


@cache
def _update(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields = [model._meta.get_field(name) for name in names]
    settings = ", ".join(f"{_column(field)} = %s" for field in fields)
    table = connection.ops.quote_name(model._meta.db_table)
    return f"UPDATE {table} SET {settings} WHERE {_column(model._meta.pk)} = %s", fields


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _for_database(fields: list[Any], rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    database, values = connections[DEFAULT_DB_ALIAS], [list(row) for row in rows]
    for index, field in enumerate(fields):
        if isinstance(field, StructField):
            for row in values:
                row[index] = field.get_prep_value(row[index])
        elif isinstance(field, models.DateTimeField | models.JSONField):
            for row in values:
                row[index] = field.get_db_prep_save(row[index], database)
    return values
