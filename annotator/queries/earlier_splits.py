"""How a project has already split a text, so that a later upload of it is split alike."""

from collections import defaultdict

from annotator.models import Batch, Gold, Project, SourceText, StoredDocument, Worksheet
from annotator.text import Document
from annotator.text.concept_homes import Pair, pair_of
from annotator.text.sentences import NOT_SPLIT, EarlierSplit, Part, meets


class EarlierSplits:
    """Looks up the sentences that a project has of a text, which is known by its id together with its content."""

    def __init__(self, project: Project) -> None:
        self._sources: dict[str, list[int]] = defaultdict(list)
        for pk, name in SourceText.objects.filter(upload__project=project).values_list("id", "name"):
            self._sources[name].append(pk)

    def split_otherwise(self, batch: Batch) -> str | None:
        """The id of a text that a deleted batch cuts in one way, and the batches in view in another."""
        for source in SourceText.objects.filter(id__in=batch.documents.values("source_text")).iterator(50):
            if parts := self.of([Document(source.name, source.text)]).parts:
                bounds = {part[:2] for part in parts}
                for start, text in batch.documents.filter(source_text=source).values_list("offset", "text"):
                    if (start, end := start + len(text)) not in bounds and meets(parts, start, end):
                        return source.name
        return None

    def of(self, copies: list[Document]) -> EarlierSplit:
        whole = copies[0]
        if whole.id not in self._sources:
            return NOT_SPLIT
        same = SourceText.objects.filter(id__in=self._sources[whole.id], text=whole.text)
        sentences = StoredDocument.objects.filter(source_text__in=same, batch__visible=True)
        parts: list[Part] = []
        starts: dict[int, int] = {}
        for pk, start, text, name in sentences.order_by("offset", "id").values_list("id", "offset", "text", "name"):
            if not parts or start >= parts[-1][1]:  # before version 0.3, a text could be split in two ways
                parts.append((start, start + len(text), name.removeprefix(f"{whole.id}-")))
                starts[pk] = start
        has_pairs = any(isinstance(relation.head, str) for copy in copies for relation in copy.relations)
        return EarlierSplit(parts, _homes(starts) if has_pairs else {})


def _homes(starts: dict[int, int]) -> dict[Pair, int]:
    """Where earlier imports put each pair of concepts, whatever people have done with it since."""
    imported = [
        *StoredDocument.objects.filter(id__in=starts).values_list("id", "given"),
        *Worksheet.objects.filter(document__in=starts, imported=True).values_list("document", "shown"),
        *Gold.objects.filter(document__in=starts, made_from=None).values_list("document", "annotations"),
    ]
    imported.sort(key=lambda row: -starts[row[0]])
    return {pair_of(relation): starts[pk] for pk, stored in imported if stored for relation in stored.relations}
