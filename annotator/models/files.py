"""Files that are kept in the database: uploads, exports, dictionaries and trained models."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from django.db import models
from django.utils import timezone

CHUNK_BYTES = 1 << 20


class StoredFile(models.Model):
    """A file kept in the database, since workers share nothing else with the web process."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="files")
    export = models.ForeignKey("Job", models.CASCADE, null=True, related_name="files")  # the job that wrote it
    name = models.CharField(max_length=500)
    size = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def fill(self, content: IO[bytes]) -> "StoredFile":
        """Stores the content, a row a chunk, so that a large file never holds SQLite's lock for long."""
        while chunk := content.read(CHUNK_BYTES):
            FileChunk.objects.create(file=self, data=chunk)
            self.size += len(chunk)
        self.save(update_fields=["size"])
        return self

    def read(self) -> Iterator[bytes]:
        for chunk_id in list(self.chunks.order_by("id").values_list("id", flat=True)):
            yield bytes(FileChunk.objects.get(id=chunk_id).data)

    def copy_to(self, folder: Path) -> Path:
        """Writes the file under its own name, which is what readers know its format by and name in messages."""
        path = folder / Path(self.name).name
        with path.open("wb") as copy:
            copy.writelines(self.read())
        return path


class FileChunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks")
    data = models.BinaryField()
