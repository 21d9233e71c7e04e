"""The concepts that a project's team chose, as the linker reads them. `teaching` writes them."""

from collections.abc import Collection
from functools import cached_property

from django.db.models import Count, QuerySet

from annotator.models import Batch, Project, StoredDocument
from annotator.text import Document, Span
from preannotate.linker.choices import Choice
from preannotate.models import ChosenConcept


class StoredChoices:
    """The linker's `Choices`. Labels are today's ids, and a document's id is that of `for_linker`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def cued(self, label: str, cues: Collection[str], without: str) -> dict[Choice, int]:
        rows = self._rows(label, without).filter(cue__in=cues).values_list("phrase", "concept")
        return {Choice(label, phrase, concept): count for phrase, concept, count in rows.annotate(_DOCUMENTS)}

    def uses(self, label: str, concepts: Collection[str], without: str) -> dict[str, int]:
        rows = self._rows(label, without).filter(concept__in=concepts).values_list("concept")
        return dict(rows.annotate(_DOCUMENTS))

    def _rows(self, label: str, without: str) -> QuerySet[ChosenConcept]:
        ids = [old for old, today in self._project.scheme.by_reference.items() if today.id == label]
        rows = ChosenConcept.objects.filter(project=self._project, label__in=ids).exclude(text=int(without))
        return rows.exclude(batch__in=self._hidden) if self._hidden else rows

    @cached_property
    def _hidden(self) -> list[int]:
        return list(Batch.objects.filter(project=self._project, visible=False).values_list("id", flat=True))


_DOCUMENTS = Count("document", distinct=True)


def text_of(stored: StoredDocument) -> int:
    """A number that the sentences of one text share, and no other document has."""
    return -stored.source_text_id if stored.source_text_id else stored.id


def for_linker(stored: StoredDocument, spans: Collection[Span]) -> Document:
    """Under an id by which no work on it, or on the text that it was cut from, reaches it."""
    return Document(str(text_of(stored)), stored.text, tuple(spans))
