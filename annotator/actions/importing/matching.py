"""Tells an import's new documents from those that the project has."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.actions.importing.staging import Stage, digest
from annotator.formats import Notices
from annotator.models import Batch, Project, StoredDocument
from annotator.text import Document

# One transaction's worth: small enough that annotators' saves do not notice it on SQLite.
CHUNK_DOCUMENTS = 1000
CHUNK_CHARACTERS = 500_000
KNOWN = "Documents that the project already had, which are not added again"

Copies = list[Document]


class Stored(NamedTuple):
    """A document that the project already has."""

    id: int
    batch: int
    position: int
    text: str


def chunks(stage: Stage) -> Iterator[list[Copies]]:
    """The staged documents in parts, each small enough for one transaction."""
    chunk: list[Copies] = []
    characters = 0
    for copies in stage:
        chunk.append(copies)
        characters += len(copies[0].text)
        if len(chunk) * len(copies) >= CHUNK_DOCUMENTS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def longer_id(name: str, text: str) -> str:
    """For a document whose id another text has. Its own text decides it, so that a later upload finds it again."""
    return f"{name}~{digest(text)[:6]}"


class Matching:
    """Looks an import's documents up among the project's."""

    def __init__(self, project: Project, notices: Notices) -> None:
        self.batch_ids = set(Batch.objects.of(project).values_list("id", flat=True))  # those that it looks in
        self._notices = notices

    def sort(self, chunk: list[Copies]) -> tuple[dict[str, Copies], list[tuple[Stored, Copies]]]:
        """The new documents, by the ids that they get, and the known ones. A document is known by its id and text."""
        taken = self._stored_as([copies[0].id for copies in chunk])
        used, new = set(taken), {}
        known, clashing = [], []
        for copies in chunk:
            name = copies[0].id
            if name not in used:
                used.add(name)
                new[name] = copies
            elif name in taken and taken[name].text == copies[0].text:
                known.append((taken[name], copies))
            else:
                clashing.append(name := longer_id(name, copies[0].text))
                new[name] = copies
        taken = self._stored_as(clashing)
        for name in clashing:
            if name in taken and taken[name].text == new[name][0].text:
                known.append((taken[name], new.pop(name)))
            else:
                self._notices.add("Documents given a longer id, since another text has theirs", name)
        return new, known

    def _stored_as(self, names: list[str]) -> dict[str, Stored]:
        # By name alone, so that the database uses that index instead of walking the project.
        named = StoredDocument.objects.filter(name__in=names).values_list("id", "batch")
        ours = StoredDocument.objects.filter(id__in=[pk for pk, batch in named if batch in self.batch_ids])
        return {name: Stored(*fields) for name, *fields in ours.values_list("name", *Stored._fields)}
