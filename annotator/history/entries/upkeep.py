"""What History says about jobs, backups and checks."""

from typing import ClassVar

from annotator import wording
from annotator.history import Entry, Quoted


class JobsCancelled(Entry):
    verb: ClassVar[str] = "cancelled"
    count: int
    titles: list[str]
    batches: list[int]

    def __str__(self) -> str:
        where = f" of {wording.batches(self.batches)}" if self.batches else ""
        return f"{self.verb} {wording.some(self.count, 'job')}{where} ({', '.join(self.titles)})"


class JobsRetried(JobsCancelled):
    verb: ClassVar[str] = "restarted"


class BackupTaken(Entry):
    def __str__(self) -> str:
        return "took a backup of the whole installation"


class BackupRestored(Entry):
    file: Quoted

    def __str__(self) -> str:
        return f"restored the backup “{self.file}”"


class VerifyingStarted(Entry):
    def __str__(self) -> str:
        return "started a check of all work against its log"
