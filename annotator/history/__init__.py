"""History: who changed or downloaded what. An action calls `record` with a typed entry, inside its transaction.

entry.py       what a kind of entry is, and how to declare one
entries/       this app's kinds; each app above declares its own in its `history.py`
actor.py       who is acting, as the request, the command or the job has said
recording.py   writes entries
reading.py     lists them as sentences
"""

from annotator.history.actor import SERVER, Actor, acting, current_actor
from annotator.history.entry import Entry, Quoted
from annotator.history.recording import record, record_download, unrecorded

__all__ = ["SERVER", "Actor", "Entry", "Quoted", "acting", "current_actor", "record", "record_download", "unrecorded"]
