"""Compresses answers: pages tightly, and downloads quickly."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from django.http import HttpRequest
from django.middleware.gzip import GZipMiddleware

_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS


class CompressionMiddleware(GZipMiddleware):
    """At Django's level, which cannot be set, compressing an export takes about as long as writing it."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        is_download = response.streaming and response.get("Content-Disposition", "").startswith("attachment")
        if not is_download or response.has_header("Content-Encoding"):
            return super().process_response(request, response)
        plain = response.streaming_content
        response = super().process_response(request, response)  # it decides, and sets the headers, but reads nothing
        if response.has_header("Content-Encoding"):
            response.streaming_content = _quickly_compressed(plain)
        return response


def _quickly_compressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=_WITH_GZIP_HEADER)
    yield from filter(None, map(compressor.compress, chunks))
    yield compressor.flush()
