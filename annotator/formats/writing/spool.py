"""Documents that wait in a temporary file, for a writer that must see them all before it writes the first."""

import pickle
from collections.abc import Iterable, Iterator
from typing import IO

from annotator.chunks import chunked
from annotator.text.document import Document


def spool(documents: Iterable[Document], waiting: IO[bytes]) -> Iterator[Document]:
    """Passes the documents on, and keeps them in `waiting`."""
    for some in chunked(documents, 100):
        pickle.dump(some, waiting)
        yield from some
    pickle.dump([], waiting)


def spooled(waiting: IO[bytes]) -> Iterator[Document]:
    """The documents that `spool` kept, from the first."""
    waiting.seek(0)
    while some := pickle.load(waiting):
        yield from some
