"""Writers that share a commit keep the meaning of their own transactions."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from annotator.db.sqlite import turns
from annotator.db.sqlite.base import has_safe_wal
from annotator.outages import is_outage
from benchmarks.support.processes import wait_for


@pytest.fixture
def file(tmp_path, django_db_blocker, monkeypatch):
    monkeypatch.setattr(turns, "GROUP_SECONDS", 30)
    with django_db_blocker.unblock(), closing(sqlite3.connect(tmp_path / "db")) as outside:
        outside.execute("CREATE TABLE t (n UNIQUE)")
        yield tmp_path / "db"


def write(file, work):
    """One transaction, as `atomic` makes it, on a connection of its own."""
    with closing(ConnectionHandler({"default": {"ENGINE": "annotator.db.sqlite", "NAME": file}})["default"]) as db:
        db.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
        try:
            work(db)
        except BaseException:
            db.rollback()
            raise
        db.commit()


def stored(file):
    with closing(sqlite3.connect(file)) as outside:
        return [n for (n,) in outside.execute("SELECT n FROM t ORDER BY rowid")]


def insert(n):
    return lambda db: db.cursor().execute("INSERT INTO t VALUES (%s)", [n])


def in_one_group(file, first, *others):
    """Queues the others, in order, while the first has the turn. Returns what each raised."""
    began, queued, seen = threading.Event(), threading.Event(), []

    def lead(db):
        seen.append(db._turns)
        began.set()
        queued.wait()
        first(db)

    with ThreadPoolExecutor(1 + len(others)) as pool:
        futures = [pool.submit(write, file, lead)]
        began.wait()
        for work in others:
            futures.append(pool.submit(write, file, work))
            wait_for(lambda: len(seen[0]._waiting) == len(futures) - 1)
        queued.set()
    return [future.exception() for future in futures]


def refused(db):
    insert("refused")(db)
    raise ValueError


def test_writers_go_in_order_and_none_is_visible_before_the_shared_commit(file):
    before = []
    assert in_one_group(file, insert(1), insert(2), insert(3), lambda db: before.extend(stored(file))) == [None] * 4
    assert (before, stored(file)) == ([], [1, 2, 3])


@pytest.mark.parametrize("place", range(3))
def test_one_writer_s_rollback_takes_back_only_its_own_work(file, place):
    work = [insert(1), insert(2)]
    work.insert(place, refused)
    assert [error is not None for error in in_one_group(file, *work)] == [n == place for n in range(3)]
    assert stored(file) == [1, 2]


def test_when_sqlite_gives_up_the_transaction_nobody_in_it_is_told_that_it_was_saved(file):
    def lose_everything(db):
        db.cursor().execute("INSERT OR ROLLBACK INTO t VALUES (1)")

    first, second, third = in_one_group(file, insert(1), lose_everything, insert(3))
    assert isinstance(first, OperationalError)
    assert is_outage(first)
    assert second is not None
    assert (third, stored(file)) == (None, [3])


def test_a_writer_waits_for_another_program_and_gives_up_in_the_end(file, monkeypatch):
    monkeypatch.setattr(turns, "TIMEOUT_SECONDS", 0.2)
    write(file, insert(1))
    with closing(sqlite3.connect(file, isolation_level=None)) as outside:
        outside.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            write(file, insert(2))
    write(file, insert(3))
    assert stored(file) == [1, 3]


def test_many_writers_lose_and_double_nothing(file):
    def count_up(attempt):
        def work(db):
            db.cursor().execute("INSERT INTO t SELECT count(*) FROM t")
            if attempt % 5 == 0:
                raise ValueError

        with suppress(ValueError):
            write(file, work)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count_up, range(100)))
    assert stored(file) == list(range(80))


def test_wal_is_used_only_where_its_race_is_fixed():
    assert all(map(has_safe_wal, [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0)]))
    assert not any(map(has_safe_wal, [(3, 40, 1), (3, 44, 5), (3, 45, 9), (3, 50, 6), (3, 51, 2)]))
