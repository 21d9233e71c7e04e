"""Plain SQL for the few queries that every save runs, where a queryset costs several times the query itself."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

from annotator.db.fields import StructField

Row = TypeVar("Row", bound=models.Model)

_INTEGERS = range(-(2**63), 2**63)


def select(model: type[Row], where: str, *values: Any, along: str = "", lock: str = "") -> list[Row]:
    """The rows that meet an SQL condition with a `{}` for each value. A set stands for its items, as `IN` takes them.

    `along` names a foreign key whose row is read too. In the condition that row has this name, and the model's own is
    `own`. The `lock` is for PostgreSQL, since SQLite's transactions take turns.
    """
    database = connections[DEFAULT_DB_ALIAS]
    groups = [(value or {None}) if isinstance(value, set) else [value] for value in values]
    where = where.format(*(", ".join(["%s"] * len(group)) for group in groups))
    start, related = _start(model, along)
    with database.cursor() as cursor:
        query = f"{start} WHERE {where} {lock if database.vendor == 'postgresql' else ''}"
        cursor.execute(query, [_comparable(value) for group in groups for value in group])
        found = cursor.fetchall()
    rows = []
    for columns in map(iter, found):
        rows.append(_instance(model, columns))
        if related:
            setattr(rows[-1], along, _instance(related, columns))
    return rows


@cache
def _start(model: Any, along: str) -> tuple[str, Any]:
    """The statement up to its condition, and the model that is read along."""
    columns = [f'own."{field.column}"' for field in model._meta.concrete_fields]
    tables, related = f"{model._meta.db_table} own", None
    if along:
        related = model._meta.get_field(along).related_model
        columns += [f'"{along}"."{field.column}"' for field in related._meta.concrete_fields]
        tables += f' JOIN {related._meta.db_table} "{along}" ON "{along}".id = own.{along}_id'
    return f"SELECT {', '.join(columns)} FROM {tables}", related


def _instance(model: Any, columns: Iterator[Any]) -> Any:
    values = list(islice(columns, len(model._meta.concrete_fields)))
    for index, read in _readers(model):
        if values[index] is not None:
            values[index] = read(values[index])
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


@cache
def _readers(model: Any) -> list[tuple[int, Callable[[Any], Any]]]:
    """For each of the columns that Python holds otherwise than the database does."""
    return [
        (index, field.decode if isinstance(field, StructField) else _with_zone)
        for index, field in enumerate(model._meta.concrete_fields)
        if isinstance(field, StructField | models.DateTimeField)
    ]


def _with_zone(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)  # SQLite keeps none


def _comparable(value: Any) -> Any:
    """A number that no column can hold becomes NULL, which equals nothing."""
    return None if isinstance(value, int) and value not in _INTEGERS else value
