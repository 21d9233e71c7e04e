"""For the few queries that every save runs: building a queryset and its SQL costs more than running it.

Without this, 20 annotators on SQLite miss their target in docs/performance.md. It leans on Django's compiler, so use it
nowhere else, and run its tests first when Django is upgraded.
"""

from collections.abc import Callable, Collection, Iterable
from copy import copy
from functools import lru_cache, wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

LONGEST_KEPT = 32  # values in all; a query with more is rare, and is built each time
_INTEGERS = range(-(2**63), 2**63)


class _Slot(models.Expression):
    """Stands for the value with this number until the query is run."""

    def __init__(self, number: int) -> None:
        super().__init__(models.Field())
        self.number = number

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def prepared(build: Callable[Arguments, models.QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turns a function that returns a queryset into one that returns its rows, and that compiles it only once.

    The arguments are rows, numbers, strings or collections of these. The function may only hand them to exact and `in`
    filters: it never sees their values.
    """

    @lru_cache
    def compiled(lengths: tuple[int | None, ...]) -> tuple[Any, Any, str, tuple[Any, ...]]:
        slots = map(_Slot, range(LONGEST_KEPT))
        stand_ins = [next(slots) if length is None else _listed(islice(slots, length)) for length in lengths]
        rows = build(*stand_ins)  # type: ignore[arg-type, call-arg]
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return rows, compiler, sql, parameters

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        lengths = tuple(len(argument) if _is_many(argument) else None for argument in arguments)
        values = [_plain(value) for argument in arguments for value in (argument if _is_many(argument) else [argument])]
        if 0 in lengths or len(values) > LONGEST_KEPT:
            return list(build(*arguments))  # type: ignore[call-arg]
        template, shared_compiler, sql, parameters = compiled(lengths)
        filled = [values[one.number] if isinstance(one, _Slot) else one for one in parameters]
        # Shallow copies, since threads share the originals.
        compiler, query = copy(shared_compiler), copy(template.query)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, filled)
        query.get_compiler = lambda *_, **__: compiler
        return list(template._iterable_class(models.QuerySet(template.model, query)))

    return run  # type: ignore[return-value]


def _listed(slots: Iterable[_Slot]) -> models.Func:
    return models.Func(*slots, template="(%(expressions)s)", output_field=models.Field())


def _is_many(argument: Any) -> bool:
    return isinstance(argument, Collection) and not isinstance(argument, str | models.Model)  # a lazy user is both


def _plain(value: Any) -> int | str | None:
    """A number that no column can hold becomes NULL, which equals nothing."""
    if isinstance(value, models.Model):
        return value.pk
    return None if isinstance(value, int) and value not in _INTEGERS else value
