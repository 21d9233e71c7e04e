"""Writes History."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import Error, transaction

from annotator.db.bulk import update_rows
from annotator.db.paging import in_pages
from annotator.history.actor import Actor, current_actor
from annotator.history.entry import Entry, entry_of
from annotator.models import HistoryEntry, Project

logger = logging.getLogger(__name__)

LONGEST_QUOTE = 80

_is_recording = ContextVar("recording", default=True)


def record(
    project: Project | None, entry: Entry, *, by: Actor | None = None, replacing: HistoryEntry | None = None
) -> HistoryEntry | None:
    """Call it in the transaction that makes the change, and only if there is one. No project means the installation.

    An action of several transactions records in each what it has done so far, `replacing` what it recorded before.
    """
    if not _is_recording.get():
        return None
    actor = by or current_actor()
    row = replacing or HistoryEntry(user_id=actor.user_id, user_name=actor.name, via=actor.via)
    row.project, row.project_name = project, project.name if project else ""
    row.kind, row.data = entry.kind(), entry.as_data(_one_short_line)
    row.save()
    return row


@contextmanager
def unrecorded() -> Iterator[None]:
    """For actions that are only steps of another, whose own entry says it all."""
    token = _is_recording.set(False)
    try:
        yield
    finally:
        _is_recording.reset(token)


def record_download(project: Project | None, entry: Entry) -> None:
    """A database that cannot be written, as on a full disk, must not keep people from getting their data out."""
    try:
        with transaction.atomic():
            record(project, entry)
    except Error:
        logger.exception("Could not record a download in History")


def erase_quotes(project: Project) -> None:
    """For a project that is removed for good. Its entries stay, without the words that people chose."""
    for page in in_pages(project.history.exclude(kind=""), "kind", "data"):
        erased = [(entry_of(kind, data).as_data(lambda words: "…"), pk) for pk, kind, data in page]
        update_rows(HistoryEntry, ["data"], erased)
    project.history.update(details="")


def _one_short_line(words: str) -> str:
    line = "".join(character if character.isprintable() else " " for character in words[: LONGEST_QUOTE + 1])
    return line if len(line) <= LONGEST_QUOTE else line[: LONGEST_QUOTE - 1] + "…"
