"""The data folder."""

import os
import secrets
from pathlib import Path

from django.core.files import locks
from platformdirs import user_data_path


def default_folder(*, demo: bool = False) -> Path:
    return user_data_path("forelabel-demo" if demo else "forelabel", appauthor=False)


def data_folder() -> Path:
    folder = Path(os.environ.get("FORELABEL_HOME") or default_folder()).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The installation's own key, made on first use."""
    with os.fdopen(os.open(folder / "secret-key", os.O_RDWR | os.O_CREAT, 0o600), "r+") as file:
        locks.lock(file, locks.LOCK_EX)
        key = file.read()
        if not key:
            file.write(key := secrets.token_urlsafe(50))
        return key


def note_address(folder: Path, address: str) -> None:
    """Keeps where the server answers, for commands that print a link to it."""
    (folder / "address").write_text(address, encoding="utf-8")


def last_address(folder: Path) -> str:
    """Where the server was last started, or else where it starts by default."""
    noted = folder / "address"
    return noted.read_text(encoding="utf-8") if noted.exists() else "http://127.0.0.1:8000"
