"""What the formats with a file a document have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping

from annotator.formats.notices import Notices
from annotator.text.document import Document
from annotator.text.scheme import Scheme

Names = Callable[[Collection[str]], Mapping[str, str]]  # what those of these concept ids that it knows are called


class FolderWriter(ABC):
    """The base of the `Writer` of a format that has a file a document."""

    def __init__(self, scheme: Scheme, notices: Notices, names: Names | None = None) -> None:
        self.notices, self.names = notices, names

    @abstractmethod
    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        """The document's files, by name."""

    def settings(self) -> dict[str, bytes]:
        """What each folder needs besides, asked for after the last document."""
        return {}
