"""The rows of a Parquet file, as JSON. arro3 reads it in a process of its own, which a damaged file can abort."""

import shutil
import subprocess
import sys
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.formats.reading import limits
from annotator.formats.reading.inputs import InputFile

LINES_KEPT = 256  # more than the samples take by which a file's layout is told

# Its first line is what Hugging Face's `datasets` noted in the file.
_CONVERTER = """
import sys
from arro3.io import read_parquet, write_ndjson

batches, out = read_parquet(sys.argv[1], batch_size=256), sys.stdout.buffer
out.write(batches.schema.metadata.get(b"huggingface", b"").replace(b"\\n", b" ") + b"\\n")
write_ndjson(batches, out, explicit_nulls=True)
"""


def is_parquet(file: InputFile) -> bool:
    return file.suffix == ".parquet" or file.options.format == "parquet"


def json_lines(file: InputFile) -> Generator[str, None, None]:
    yield from (start := _start(file))[1:]
    if len(start) == LINES_KEPT:
        with closing(_output(file)) as lines:
            yield from islice(lines, LINES_KEPT, None)


def data_set_info(file: InputFile) -> str:
    """As JSON, or empty."""
    return "".join(_start(file)[:1])


def _start(file: InputFile) -> list[str]:
    """Its first lines, which are looked at several times before the reading. Only the latest file's are kept."""
    place, start = file.remembered.get(_start, (None, []))
    if place != file.place:
        with closing(_output(file)) as lines:
            start = list(islice(lines, LINES_KEPT))
        file.remembered[_start] = file.place, start
    return start


def _output(file: InputFile) -> Generator[str, None, None]:
    with ExitStack() as stack:
        stream, path = stack.enter_context(file.open()), file.location
        if not isinstance(path, Path):
            with (path := Path(stack.enter_context(TemporaryDirectory()), "rows")).open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        command, quiet = [sys.executable, "-P", "-c", _CONVERTER, str(path)], subprocess.DEVNULL
        child = stack.enter_context(subprocess.Popen(command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet))
        stack.callback(child.kill)
        assert child.stdout
        unpacked, most = 0, limits.unpacked_bytes(file.size)
        for line in iter(partial(child.stdout.readline, limits.RECORD_BYTES), b""):
            limits.check_size(unpacked := unpacked + len(line), most, file.place, "unpacks to over")
            if len(line) == limits.RECORD_BYTES:
                raise file.error(f"a row is larger than the limit of {limits.RECORD_BYTES // limits.MEGABYTE} MB.")
            if line.endswith(b"\n"):
                yield line.decode(errors="replace")
        if child.wait():
            raise file.error("this is no Parquet file, or it is damaged.")
