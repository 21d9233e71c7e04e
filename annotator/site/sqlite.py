"""How the embedded database is opened."""

import sqlite3


def has_safe_wal(version: tuple[int, ...]) -> bool:
    """Before these releases, two connections that write at once could, rarely, corrupt a database in WAL mode."""
    return version >= {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}.get((version[0], version[1]), (3, 51, 3))


_JOURNAL = "WAL" if has_safe_wal(sqlite3.sqlite_version_info) else "TRUNCATE"
OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 60,
    "init_command": f"PRAGMA journal_mode={_JOURNAL}; PRAGMA synchronous=FULL",
}
