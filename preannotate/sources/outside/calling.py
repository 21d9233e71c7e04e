"""One JSON request to an outside model, with its time limit and its retries."""

import time
from ipaddress import ip_address
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
import urllib3

from preannotate.sources import SourceError
from preannotate.sources.outside import Connection, Refusal

Answer = TypeVar("Answer")

MOST_BYTES = 20 << 20
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 20  # seconds
_ABOUT_THE_TEXT = {400, 413, 422}
_PASSING = {408, 429, 500, 502, 503, 504}


class _Passing(Exception):
    """A failure that another try may get past."""

    def __init__(self, cause: str, pause: str = "") -> None:
        super().__init__(cause)
        self.pause = int(pause) if pause.isdecimal() else 0


def post(connection: Connection, path: str, body: Any, authorization: str, answer_type: type[Answer]) -> Answer:
    url = connection.address.rstrip("/").removesuffix(path) + path
    for attempt in range(connection.retries + 1):
        try:
            return msgspec.json.decode(_try(connection, url, body, authorization), type=answer_type)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise SourceError(f"{url} answered with something unexpected: {error}.") from None
        except _Passing as failure:
            cause = str(failure)
            if attempt < connection.retries:
                time.sleep(min(max(failure.pause, FIRST_PAUSE * 2**attempt), LONGEST_PAUSE))
    raise SourceError(
        f"{url} {cause}" + (f" It was tried {connection.retries + 1} times." if connection.retries else "")
    )


def _try(connection: Connection, url: str, body: Any, authorization: str) -> bytes:
    deadline = time.monotonic() + connection.timeout
    headers = {"Authorization": authorization} if connection.key else {}
    try:
        with requests.Session() as session:
            # Text for a model on this machine must not travel through a proxy. Nor may a redirect send it elsewhere.
            session.trust_env = not _is_local(urlsplit(url).hostname or "")
            options: dict[str, Any] = {"timeout": connection.timeout, "allow_redirects": False, "stream": True}
            with session.post(url, json=body, headers=headers, **options) as response:
                content = _read(response, url, deadline)
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise _Passing(f"did not answer within {connection.timeout:g} seconds.") from None
    except requests.exceptions.SSLError:
        raise SourceError(f"{url} has no certificate that this machine trusts.") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise _Passing("could not be reached.") from None
    if 200 <= response.status_code < 300:
        return content
    if response.status_code in (401, 403):  # their bodies tend to quote the key
        raise SourceError(f"{url} refused the key (status {response.status_code}).")
    said = " ".join(content.decode(errors="replace").replace("\0", "").split())
    said = said.replace(connection.key, "…") if connection.key else said
    cause = f"answered with status {response.status_code}" + (f": {said[:200]}" if said else ".")
    if response.status_code in _PASSING:
        raise _Passing(cause, response.headers.get("Retry-After", ""))
    raise (Refusal if response.status_code in _ABOUT_THE_TEXT else SourceError)(f"{url} {cause}")


def _read(response: requests.Response, url: str, deadline: float) -> bytes:
    """The answer's body, within limits of size and time. The library's own timeout is only for each silence."""
    content = bytearray()
    while piece := response.raw.read1(1 << 16, decode_content=True):
        content += piece
        if time.monotonic() > deadline:
            raise requests.Timeout
        if len(content) > MOST_BYTES:
            raise SourceError(f"{url} answered with more than {MOST_BYTES >> 20} MB.")
    return bytes(content)


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
