"""Puts an uploaded file on disk, for readers that take a path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile


@contextmanager
def on_disk(file: UploadedFile) -> Iterator[Path]:
    """A copy under the name that its sender knows, which readers go by and messages quote."""
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(file.name or "upload").name)
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
        yield path
