"""Files that are costly to make and safe to lose."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path

from annotator.errors import InputError

_LONGEST_WAIT = 3_600  # seconds


def user_cache() -> Path:
    """For commands on files, which have no data folder."""
    return Path(os.environ.get("FORELABEL_CACHE") or user_cache_path("forelabel", appauthor=False)).expanduser()


def make_once(path: Path, write: Callable[[Path], None]) -> None:
    """Writes the file unless it is there. Others who want it meanwhile wait, and nobody ever sees a part of it."""
    if path.exists():
        return
    unfinished = path.with_suffix(".unfinished")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite's lock works on every system, between threads too, and ends with its process.
        with closing(sqlite3.connect(path.with_suffix(".lock"), timeout=_LONGEST_WAIT)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if not path.exists():
                unfinished.unlink(missing_ok=True)
                write(unfinished)
                unfinished.replace(path)
    except (OSError, sqlite3.OperationalError) as error:
        cause = f"a vocabulary's index cannot be written here ({error}). FORELABEL_CACHE can name another folder."
        raise InputError(cause, place=str(path.parent)) from error
