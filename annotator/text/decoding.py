from charset_normalizer import from_bytes

from annotator.errors import InputError


def decode(data: bytes, place: str) -> str:
    """A file's bytes as text, with its line ends untouched."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise InputError("this is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", place=place)
    return str(best)
