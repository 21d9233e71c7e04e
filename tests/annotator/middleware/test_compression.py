import gzip

import pytest
from django.http import StreamingHttpResponse

from annotator.middleware.compression import CompressionMiddleware

CHUNKS = [b"gout " * 1000, b"", b"asthma " * 1000]


def download(rf, accepted, **own):
    headers = {"Content-Disposition": 'attachment; filename="a.txt"', "Content-Length": 12_000, **own}
    answer = CompressionMiddleware(lambda request: StreamingHttpResponse(iter(CHUNKS), headers=headers))
    return answer(rf.get("/", headers={"Accept-Encoding": accepted}))


def test_a_download_is_compressed_once(rf):
    response = download(rf, "gzip, br")
    assert (response["Content-Encoding"], response.get("Content-Length")) == ("gzip", None)
    assert gzip.decompress(response.getvalue()) == b"".join(CHUNKS)


@pytest.mark.parametrize(("accepted", "own"), [("", {}), ("gzip", {"Content-Encoding": "identity"})])
def test_a_download_stays_as_it_is_if_either_side_asks(rf, accepted, own):
    response = download(rf, accepted, **own)
    assert (response.getvalue(), response["Content-Length"]) == (b"".join(CHUNKS), "12000")
