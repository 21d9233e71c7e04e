"""Keys are stored encrypted by the installation's secret key, which no database, dump or backup holds."""

from base64 import urlsafe_b64encode
from typing import Any

from django.utils.crypto import salted_hmac

from preannotate.sources import SourceError


def sealed(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode()


def unsealed(sealed_key: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return sealed_key and _cipher().decrypt(sealed_key).decode()
    except InvalidToken:
        raise SourceError(
            "Its key was saved under another FORELABEL_SECRET_KEY. Give the key again, and see that the web server "
            "and the workers have the same secret key."
        ) from None


def _cipher() -> Any:
    from cryptography.fernet import Fernet  # here, since every process loads this module with the migrations

    return Fernet(urlsafe_b64encode(salted_hmac("forelabel.outside-model-key", "", algorithm="sha256").digest()))
