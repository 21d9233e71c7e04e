"""Django's SQLite backend, with its transactions handed to `turns`. Django finds it by this file's name."""

import os
import sqlite3
from typing import Any

from django.db.backends.sqlite3 import base

from annotator.db.sqlite.turns import TIMEOUT_SECONDS, Turns


def has_safe_wal(version: tuple[int, ...]) -> bool:
    """Before these releases, two connections that write at once could, rarely, corrupt a database in WAL mode."""
    return version >= {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}.get((version[0], version[1]), (3, 51, 3))


_PRAGMAS = (
    f"busy_timeout={TIMEOUT_SECONDS * 1000}",
    f"journal_mode={'WAL' if has_safe_wal(sqlite3.sqlite_version_info) else 'TRUNCATE'}",
    "synchronous=FULL",
    "cache_spill=16000",  # pages: writing them out before the commit would shut out every reader
)
_TURNS: dict[tuple[int, str], Turns] = {}


class Cursor(base.SQLiteCursorWrapper):
    """Makes statements outside a transaction wait their turn too."""

    turns: Turns

    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        """Django does the same with a regular expression, which takes as long as many a query."""
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)  # type: ignore[misc]

    def execute(self, query: Any, params: Any = None) -> Any:
        if self.connection.in_transaction:
            return super().execute(query, params)
        if query.startswith(("INSERT", "UPDATE", "DELETE")):
            with self.turns.next_in_line():
                return super().execute(query, params)
        with self.turns.committing:
            pass  # wakes as the commit ends, where SQLite would oversleep
        return super().execute(query, params)


class DatabaseWrapper(base.DatabaseWrapper):
    _own: sqlite3.Connection | None = None  # set during a transaction, which may be on another thread's connection

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        path = str(conn_params["database"])
        self._turns = _TURNS.setdefault((os.getpid(), path), Turns(path))
        connection = super().get_new_connection(conn_params)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def create_cursor(self, name: str | None = None) -> Cursor:
        cursor = self.connection.cursor(factory=Cursor)
        cursor.turns = self._turns
        return cursor

    def _start_transaction_under_autocommit(self) -> None:
        with self.wrap_database_errors:
            self._own, self.connection = self.connection, self._turns.begin(self.connection)

    def _commit(self) -> None:
        if self._leaves_transaction():
            with self.wrap_database_errors:
                self._turns.commit()

    def _rollback(self) -> None:
        if self._leaves_transaction():
            self._turns.rollback()

    def _close(self) -> None:
        self._rollback()
        super()._close()  # type: ignore[misc]

    def _leaves_transaction(self) -> bool:
        own, self._own = self._own, None
        self.connection = own or self.connection
        return own is not None
