"""Writes many rows without building a model instance for each, which is most of what `bulk_create` costs."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from annotator.db.fields import StructField, as_json

MOST_JSON_CHARACTERS = 50_000_000  # of up to four bytes each, and PostgreSQL takes 256 MB in one value


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Inserts `rows`, which hold the fields in `names`. Other fields take their value from `same`, or their default."""
    database = connections[DEFAULT_DB_ALIAS]
    varying, constant = _fields(model, tuple(names))
    template = model(**same)
    tail = tuple(field.get_db_prep_save(field.pre_save(template, add=True), database) for field in constant)
    insert_stored(database, varying + constant, _for_database(varying, rows), tail)


def insert_stored(
    database: Any, fields: tuple[Any, ...], rows: Sequence[Sequence[Any]], tail: Sequence[Any] = ()
) -> None:
    """Inserts values that are in their stored form. `tail` holds those of the last fields, the same in all rows."""
    if not rows:
        return
    with database.cursor() as cursor:
        if database.vendor != "postgresql":
            cursor.executemany(_insertion(fields), [(*row, *tail) for row in rows])
        elif len(cells := as_json(rows)) > MOST_JSON_CHARACTERS and len(rows) > 1:
            for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
                insert_stored(database, fields, half, tail)
        else:
            cursor.execute(_insertion_from_json(fields, len(tail)), [*tail, cells])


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
def _fields(model: type[models.Model], names: tuple[str, ...]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The named ones, and the others."""
    named = tuple(model._meta.get_field(name) for name in names)
    return named, tuple(field for field in model._meta.concrete_fields if field not in named and not field.auto_created)


def _into(fields: tuple[Any, ...]) -> str:
    table = connection.ops.quote_name(fields[0].model._meta.db_table)
    return f"INSERT INTO {table} ({', '.join(map(_column, fields))})"


@cache
def _insertion(fields: tuple[Any, ...]) -> str:
    return f"{_into(fields)} VALUES ({', '.join(['%s'] * len(fields))})"


@cache
def _insertion_from_json(fields: tuple[Any, ...], constants: int) -> str:
    """All rows go as one JSON value: quoting each cell in Python, and parsing it as SQL, takes most of the time."""
    cells = [
        f"decode(cells->>{index}, 'base64')"
        if isinstance(field, models.BinaryField)
        else f"(cells->>{index})::{field.db_type(connection).partition('(')[0]}"  # with a length, it would cut
        for index, field in enumerate(fields[: len(fields) - constants])
    ]
    return f"{_into(fields)} SELECT {', '.join(cells + ['%s'] * constants)} FROM jsonb_array_elements(%s::jsonb) cells"


@cache
def _update(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields = [model._meta.get_field(name) for name in names]
    settings = ", ".join(f"{_column(field)} = %s" for field in fields)
    table = connection.ops.quote_name(model._meta.db_table)
    return f"UPDATE {table} SET {settings} WHERE {_column(model._meta.pk)} = %s", fields


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _for_database(fields: Sequence[Any], rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    database, values = connections[DEFAULT_DB_ALIAS], [list(row) for row in rows]
    for index, field in enumerate(fields):
        if isinstance(field, StructField):
            for row in values:
                row[index] = field.get_prep_value(row[index])
        elif isinstance(field, models.DateTimeField):
            for row in values:
                row[index] = field.get_db_prep_save(row[index], database)
    return values
