"""Reads settings from the environment. What is wrong there stops the start, with the name of the variable."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from annotator.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
SHORTEST_SECRET_KEY = 50


@dataclass(frozen=True)
class Provider:
    """The OpenID Connect provider that people can sign in with."""

    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    open: bool  # whether anyone whom it knows gets an account, without an invitation


@dataclass(frozen=True)
class MailServer:
    sender: str
    options: dict[str, Any] = field(repr=False)  # those of Django's SMTP backend


def number(name: str, default: int) -> int:
    """The whole number in the variable of this name."""
    given = _given(name)
    if given and not given.isdecimal():
        raise InputError(f"“{given}” is not a whole number", place=name)
    return int(given or default)


def secret_key() -> str:
    key = _given("FORELABEL_SECRET_KEY")
    if 0 < len(key) < SHORTEST_SECRET_KEY:
        raise InputError(f"it needs at least {SHORTEST_SECRET_KEY} random characters", place="FORELABEL_SECRET_KEY")
    return key


def public_url() -> str:
    url = _address("FORELABEL_URL", "https", "http")
    if url and url.path.strip("/"):
        raise InputError("Forelabel needs a host name of its own, not a path below one", place="FORELABEL_URL")
    return f"{url.scheme}://{url.netloc.lower()}" if url else ""


def database(embedded: Path) -> dict[str, Any]:
    """Django's settings for the database of DATABASE_URL, or else for SQLite at this path."""
    url = _given("DATABASE_URL")
    if not url or url.startswith("sqlite:///"):
        name = url.removeprefix("sqlite:///") or str(embedded)
        return {"ENGINE": "annotator.db.sqlite", "NAME": name, "CONN_MAX_AGE": None}
    import dj_database_url

    try:
        found = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    except ValueError:
        found = {}
    if found.get("ENGINE") != "django.db.backends.postgresql":
        raise InputError(
            "write postgres://USER:PASSWORD@HOST/NAME, with any special character %-encoded", place="DATABASE_URL"
        )
    return found | {"OPTIONS": {"connect_timeout": 5, **found.get("OPTIONS", {})}}  # type: ignore[dict-item]


def openid_provider() -> Provider | None:
    issuer = _address("FORELABEL_OIDC_ISSUER", "https", "http")
    if issuer is None:
        return None
    if issuer.scheme == "http" and issuer.hostname not in LOOPBACK:
        raise InputError("it must start with https://", place="FORELABEL_OIDC_ISSUER")
    return Provider(
        issuer.geturl(),
        _required("FORELABEL_OIDC_CLIENT_ID", "FORELABEL_OIDC_ISSUER"),
        _required("FORELABEL_OIDC_CLIENT_SECRET", "FORELABEL_OIDC_ISSUER"),
        _given("FORELABEL_OIDC_NAME") or str(issuer.hostname),
        bool(number("FORELABEL_OIDC_OPEN", 0)),
    )


def mail_server(site: str) -> MailServer | None:
    url = _address("FORELABEL_SMTP_URL", "smtp", "smtps", "smtp+plain")
    if url is None:
        return None
    if not site:
        _required("FORELABEL_URL", "FORELABEL_SMTP_URL")
    options = {
        "host": url.hostname,
        "port": url.port or {"smtp": 587, "smtps": 465}.get(url.scheme, 25),
        "username": unquote(url.username or ""),
        "password": unquote(url.password or ""),
        "use_tls": url.scheme == "smtp",
        "use_ssl": url.scheme == "smtps",
        "timeout": 10,
    }
    return MailServer(_required("FORELABEL_MAIL_FROM", "FORELABEL_SMTP_URL"), options)


def _given(name: str) -> str:
    return os.environ.get(name, "").strip()


def _required(name: str, needed_by: str) -> str:
    if not _given(name):
        raise InputError(f"it must be set, since {needed_by} is", place=name)
    return _given(name)


def _address(name: str, *schemes: str) -> SplitResult | None:
    if not _given(name):
        return None
    try:
        url = urlsplit(_given(name))
        if url.scheme in schemes and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise InputError(f"write an address that starts with {' or '.join(f'{s}://' for s in schemes)}", place=name)
