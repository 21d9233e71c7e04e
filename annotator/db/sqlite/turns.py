"""Lets many threads and processes write to one SQLite file fairly and quickly.

SQLite's own way of waiting is to sleep and try again, in which an unlucky writer can lose for seconds, and each commit
costs up to four flushes of the disk. Here the threads of a process queue in order, and those that queue together share
a commit: the first lends its connection, the others each work in a savepoint on it, and the last commits. Nobody
returns before that commit is on the disk. SQLite's locks still guard the file, so other programs are safe beside this.
"""

import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.core.files import locks

TIMEOUT_SECONDS = 60
GROUP_SECONDS = 0.04  # after this a group takes nobody new, so that its first member is not kept waiting


@dataclass
class Group:
    """The writers that share one transaction, and so one commit."""

    connection: sqlite3.Connection
    began: float = field(default_factory=time.monotonic)
    members: int = 1
    ended: threading.Event = field(default_factory=threading.Event)
    error: sqlite3.Error | None = None


class Turns:
    """The writers of one process on one file. Between `begin` and `commit` or `rollback`, a thread has the turn."""

    def __init__(self, path: str) -> None:
        self.committing = threading.Lock()
        self._turnstile = Path(f"{path}-turn")
        self._mutex = threading.Lock()
        self._waiting: deque[threading.Event] = deque()
        self._taken = False
        self._group: Group | None = None

    def begin(self, own: sqlite3.Connection) -> sqlite3.Connection:
        """Waits for this thread's turn, and gives the connection to work on: its own, or its group's."""
        self._wait_for_turn()
        try:
            if self._group is None:
                self._lock_file(own)
                self._group = Group(own)
            else:
                self._group.members += 1
                self._group.connection.execute("SAVEPOINT turn")
        except BaseException:
            self._pass_on(lost=_error(sqlite3.SQLITE_IOERR, "a shared transaction was lost"))
            raise
        return self._group.connection

    def commit(self) -> None:
        """Passes the turn on, and returns once the group's commit is on the disk."""
        group = self._end("RELEASE turn")
        group.ended.wait()
        if group.error:
            raise _error(getattr(group.error, "sqlite_errorcode", 0), str(group.error), type(group.error))

    def rollback(self) -> None:
        """Undoes this thread's work alone, and passes the turn on."""
        assert self._group is not None
        if self._group.members == 1:
            self._pass_on(lost=sqlite3.OperationalError("rolled back"))
        else:
            self._end("ROLLBACK TO turn", "RELEASE turn")

    @contextmanager
    def next_in_line(self) -> Iterator[None]:
        """Held while waiting for the file, so that whoever has the file now cannot take it again straight away."""
        with self._turnstile.open("ab") as turnstile:
            _keep_trying(lambda: locks.lock(turnstile, locks.LOCK_EX | locks.LOCK_NB))
            try:
                yield
            finally:
                locks.unlock(turnstile)

    def _end(self, *statements: str) -> Group:
        group, lost = self._group, None
        assert group is not None
        if not group.connection.in_transaction:  # SQLite gives up the whole transaction when the disk is full
            lost = _error(sqlite3.SQLITE_IOERR, "the transaction was lost")
        elif group.members > 1:
            try:
                for statement in statements:
                    group.connection.execute(statement)
            except sqlite3.Error as error:
                lost = error
        self._pass_on(lost)
        return group

    def _wait_for_turn(self) -> None:
        with self._mutex:
            if not self._taken:
                self._taken = True
                return
            self._waiting.append(mine := threading.Event())
        mine.wait(TIMEOUT_SECONDS)
        with self._mutex:
            if not mine.is_set():
                self._waiting.remove(mine)
                raise _error(sqlite3.SQLITE_BUSY, "database is locked")

    def _pass_on(self, lost: sqlite3.Error | None) -> None:
        group = self._group
        with self._mutex:
            if group and not lost and self._waiting and time.monotonic() - group.began < GROUP_SECONDS:
                self._waiting.popleft().set()
                return
        try:
            if group:
                self._close(group, lost)
        finally:
            with self._mutex:
                self._group, self._taken = None, bool(self._waiting)
                if self._waiting:
                    self._waiting.popleft().set()

    def _close(self, group: Group, lost: sqlite3.Error | None) -> None:
        group.error = lost
        try:
            if not lost:
                with self.committing:
                    group.connection.commit()
        except sqlite3.Error as error:
            group.error = error
        finally:
            with suppress(sqlite3.Error):
                group.connection.rollback()  # does nothing after a commit
            group.ended.set()

    def _lock_file(self, connection: sqlite3.Connection) -> None:
        def began() -> bool:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            return connection.in_transaction

        with self.next_in_line():
            connection.execute("PRAGMA busy_timeout=0")
            try:
                _keep_trying(began)
            finally:
                connection.execute(f"PRAGMA busy_timeout={TIMEOUT_SECONDS * 1000}")


def _keep_trying(attempt: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not attempt():
        if time.monotonic() > deadline:
            raise _error(sqlite3.SQLITE_BUSY, "database is locked")
        time.sleep(0.001)


def _error(code: int, message: str, kind: type[sqlite3.Error] = sqlite3.OperationalError) -> sqlite3.Error:
    error = kind(message)
    error.sqlite_errorcode = code
    return error
