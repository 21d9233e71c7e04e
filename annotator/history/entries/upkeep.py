"""What History says about jobs, backups and checks."""

from annotator.history import Entry, Quoted, wording


def _jobs(count: int, titles: list[str], batches: list[int]) -> str:
    where = f" of {wording.batches(batches)}" if batches else ""
    return f"{wording.counted(count, 'job')}{where} ({', '.join(titles)})"


class JobsCancelled(Entry):
    count: int
    titles: list[str]
    batches: list[int]

    def __str__(self) -> str:
        return f"cancelled {_jobs(self.count, self.titles, self.batches)}"


class JobsRetried(Entry):
    count: int
    titles: list[str]
    batches: list[int]

    def __str__(self) -> str:
        return f"restarted {_jobs(self.count, self.titles, self.batches)}"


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
