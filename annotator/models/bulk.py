"""Writes many rows without building a model instance for each, which is most of what `bulk_create` costs."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models

from annotator.models.fields import StructField


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Inserts `rows`, which hold the fields in `names`. Other fields take their value from `same`, or their default."""
    varying = [_field(model, name) for name in names]
    constant = [field for field in model._meta.concrete_fields if field not in varying and not field.auto_created]
    template = model(**same)
    tail = tuple(field.get_db_prep_save(field.pre_save(template, add=True), connection) for field in constant)
    columns = ", ".join(_column(field) for field in (*varying, *constant))
    marks = ", ".join(["%s"] * (len(varying) + len(constant)))
    sql = f"INSERT INTO {connection.ops.quote_name(model._meta.db_table)} ({columns}) VALUES "
    prepared = [(*row, *tail) for row in _prepared(varying, rows)]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_values

            with connection.wrap_database_errors:
                execute_values(cursor.cursor, sql + "%s", prepared, page_size=1000)
        else:
            cursor.executemany(f"{sql}({marks})", prepared)


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Sets the fields in `names`. Each row holds their values and then the primary key."""
    fields = [_field(model, name) for name in names]
    settings = ", ".join(f"{_column(field)} = %s" for field in fields)
    sql = (
        f"UPDATE {connection.ops.quote_name(model._meta.db_table)} SET {settings} WHERE {_column(model._meta.pk)} = %s"
    )
    prepared = _prepared(fields, rows)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_batch

            with connection.wrap_database_errors:
                execute_batch(cursor.cursor, sql, prepared, page_size=500)
        else:
            cursor.executemany(sql, prepared)


def _field(model: type[models.Model], name: str) -> Any:
    return model._meta.get_field(name)


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _prepared(fields: list[Any], rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    prepared = [list(row) for row in rows]
    for index, field in enumerate(fields):
        if isinstance(field, StructField):
            for row in prepared:
                row[index] = field.get_prep_value(row[index])
        elif isinstance(field, models.DateTimeField | models.JSONField):
            for row in prepared:
                row[index] = field.get_db_prep_save(row[index], connection)
    return prepared
