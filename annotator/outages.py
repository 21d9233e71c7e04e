"""Tells trouble that will pass from faults in the code: jobs wait it out, and requests are told to come back."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
# PostgreSQL's classes of error: connection, deadlock, resources, shutdown, the system below it.
_POSTGRESQL = ("08", "40", "53", "57", "58")


def is_outage(error: BaseException | None) -> bool:
    """Whether the database is away or busy, or a disk is full."""
    if error is None:
        return False
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE
    if isinstance(error, OperationalError | InterfaceError) and hasattr(error.__cause__, "pgcode"):
        code = error.__cause__.pgcode  # type: ignore[union-attr]
        return code is None or code.startswith(_POSTGRESQL)
    if isinstance(error, OSError) and error.errno in _DISK_FULL:
        return True
    return is_outage(error.__cause__)
