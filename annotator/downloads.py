"""Files as answers, for the pages and the API alike. History records each."""

from collections.abc import Callable
from tempfile import TemporaryFile
from typing import BinaryIO

from django.conf import settings
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from annotator import history
from annotator.actions.backups import write_backup
from annotator.history.entries.documents import FileDownloaded
from annotator.history.entries.upkeep import BackupTaken
from annotator.models import Project, StoredFile

BYTES = "application/octet-stream"


def attachment(project: Project, name: str, content_type: str, content: str | bytes) -> HttpResponse:
    """A download of content that is in memory."""
    history.record_download(project, FileDownloaded(name))
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})


def stored(project: Project, file: StoredFile) -> StreamingHttpResponse:
    """A download of a file that is kept in the database."""
    history.record_download(project, FileDownloaded(file.name))
    headers = {"Content-Disposition": content_disposition_header(True, file.name), "Content-Length": file.size}
    return StreamingHttpResponse(file.read(), BYTES, headers=headers)


def written(project: Project, name: str, write: Callable[[BinaryIO], None], entry: history.Entry) -> FileResponse:
    """A download of whatever `write` puts into a temporary file."""
    response = _whole(name, BYTES, write)
    history.record_download(project, entry)
    return response


def _whole(name: str, content_type: str, write: Callable[[BinaryIO], None]) -> FileResponse:
    """Whole before its first byte is sent, so that a failure is never a file that is cut short."""
    draft = TemporaryFile(dir=settings.HOME)  # noqa: SIM115 (the response closes it)
    write(draft)
    draft.seek(0)
    return FileResponse(draft, content_type=content_type, as_attachment=True, filename=name)


def backup() -> FileResponse:
    """A download of a new backup of the whole installation."""
    response = _whole(f"forelabel-{timezone.now():%Y-%m-%d-%H%M}.zip", "application/zip", write_backup)
    response["Content-Encoding"] = "identity"  # or it would be compressed once more
    history.record_download(None, BackupTaken())
    return response
