"""The concepts that a project's team chose, as the linker reads them. `teaching` writes them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from django.db.models import Count, Q
from django.db.models.expressions import RawSQL

from annotator.models import Batch, Project, StoredDocument
from annotator.text import Document, Span
from preannotate.linker.choices import Choice
from preannotate.models import ChosenConcept

_DOCUMENTS = Count("document", distinct=True)
_ALL = 0  # in the place of a text


class StoredChoices:
    """The linker's `Choices`, for linking these documents. Labels are today's ids, and ids are those of `for_linker`.

    A common word's rows grow with the corpus, so they are counted once for all the documents. What each of those adds
    is counted in the same query, so it is left out exactly even if its work changes meanwhile.
    """

    def __init__(self, project: Project, documents: Iterable[StoredDocument]) -> None:
        self._project, self._texts = project, set(map(text_of, documents))
        self._cued: dict[tuple[str, frozenset[str]], dict[tuple[str, ...], Counter[int]]] = {}
        self._uses: dict[tuple[str, str], Counter[int]] = {}

    def cued(self, label: str, cues: Collection[str], without: str) -> dict[Choice, int]:
        if (key := (label, frozenset(cues))) not in self._cued:
            self._cued[key] = self._counted(label, Q(cue__in=cues), "phrase", "concept")
        counts = ((chosen, self._but_for(own, without)) for chosen, own in self._cued[key].items())
        return {Choice(label, *chosen): count for chosen, count in counts if count}

    def uses(self, label: str, concepts: Collection[str], without: str) -> dict[str, int]:
        if new := [concept for concept in concepts if (label, concept) not in self._uses]:
            found = self._counted(label, Q(concept__in=new), "concept")
            self._uses |= {(label, concept): found[concept,] for concept in new}
        return {concept: self._but_for(self._uses[label, concept], without) for concept in concepts}

    def _but_for(self, documents: Counter[int], text: str) -> int:
        assert int(text) in self._texts
        return documents[_ALL] - documents[int(text)]

    def _counted(self, label: str, which: Q, *fields: str) -> dict[tuple[str, ...], Counter[int]]:
        """For each value of these fields, its number of documents: in all, and in each of the texts in hand."""
        ids = [old for old, today in self._project.scheme.by_reference.items() if today.id == label]
        rows = ChosenConcept.objects.filter(which, project=self._project, label__in=ids).exclude(batch__in=self._hidden)
        found: dict[tuple[str, ...], Counter[int]] = defaultdict(Counter)
        for *key, text, count in rows.values_list(*fields, self._in_hand).annotate(_DOCUMENTS):
            found[tuple(key)].update({_ALL: count} | {text: count})
        return found

    @cached_property
    def _in_hand(self) -> RawSQL:
        # As plain SQL, since Django takes longer over so many values than the database does over the query.
        listed = ", ".join(str(int(text)) for text in self._texts)
        return RawSQL(f'CASE WHEN "text" IN ({listed}) THEN "text" ELSE {_ALL} END', ())

    @cached_property
    def _hidden(self) -> list[int]:
        return list(Batch.objects.filter(project=self._project, visible=False).values_list("id", flat=True))


def text_of(stored: StoredDocument) -> int:
    """A number that the sentences of one text share, and no other document has."""
    return -stored.source_text_id if stored.source_text_id else stored.id


def for_linker(stored: StoredDocument, spans: Collection[Span]) -> Document:
    """Under an id by which no work on it, or on the text that it was cut from, reaches it."""
    return Document(str(text_of(stored)), stored.text, tuple(spans))
