"""Finds the encoding of a text file."""

import math

from charset_normalizer import from_bytes

from annotator.errors import InputError


def decode(data: bytes, place: str) -> str:
    """A file's bytes as text, with its line ends untouched."""
    # The library's own ranking goes by how the text looks, and would read some valid UTF-8 as Windows-1252.
    fits = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)
    if best is None or str(best).count("\0") > max(3, len(data) // 10):
        raise InputError("this is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", place=place)
    return str(best)
