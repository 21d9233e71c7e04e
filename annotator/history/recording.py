"""Writes History."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from annotator.history.actor import Actor, current_actor
from annotator.history.entry import Entry
from annotator.models import HistoryEntry, Project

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
    row = replacing or HistoryEntry(
        user_id=actor.user_id, project=project, project_name=project.name if project else ""
    )
    row.action = str(entry)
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
