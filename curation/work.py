"""Goes through batches a few hundred documents at a time, and reads the annotators' finished work on them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotator.chunks import chunked
from annotator.db.fields import AnnotationsField
from annotator.models import UNFINISHED, Batch, Priority, Project, Purpose, State, StoredDocument, Worksheet
from annotator.models.gold import REVISION_HASH
from annotator.progress import ProgressCallback
from annotator.queries.finding import grouped
from annotator.text import Annotations
from curation.gold.rules.votes import MarkedText

DOCUMENTS_A_PAGE, BATCHES_A_PAGE = 400, 20  # few enough to write in a moment
QUICK_DOCUMENTS = 10_000
Documents = QuerySet[StoredDocument]


class DocumentWork(MarkedText, kw_only=True):
    """A document with each annotator's latest finished round, by their id. There may be none."""

    id: int
    batch: int
    position: int
    in_progress: bool = False  # someone has yet to finish it
    checksum: int = 0  # of the worksheets' revisions, for `Gold.made_from`
    stored: list[str] = []  # each annotator's annotations as JSON, before any merge of labels

    @property
    def digest(self) -> str:
        """A hash of what was marked. Unlike the checksum it outlasts an undone edit, or a round with no change."""
        marked = sorted(_content(AnnotationsField.decode(own)) for own in self.stored)
        # Digests are stored, so work that has only spans must keep this form.
        listed = [[*spans, *relations, *categories] for spans, relations, categories in marked]
        return hashlib.sha256(msgspec.json.encode(listed)).hexdigest()


def _content(annotations: Annotations) -> tuple[list[Any], list[Any], list[Any]]:
    spans = sorted((span.key, sorted(span.attributes.items()), span.concept) for span in annotations.spans)
    return spans, [one.key for one in annotations.relations], [one.key for one in annotations.categories]


def priority_for(batches: Iterable[Batch]) -> Priority:
    """The priority of a job on these batches: a large one must not hold up previews and exports."""
    return Priority.WAITED_FOR if sum(batch.size for batch in batches) < QUICK_DOCUMENTS else Priority.NORMAL


def pages_of(batches: Sequence[Batch], progress: ProgressCallback | None = None) -> Iterator[Documents]:
    """The documents in order. Small batches share a page, and a large one is cut into several."""
    done, total = 0, sum(batch.size for batch in batches)
    for together in (group for run in chunked(batches, BATCHES_A_PAGE) for group in grouped(run, DOCUMENTS_A_PAGE)):
        documents = StoredDocument.objects.filter(batch__in=together).order_by("batch__number", "position")
        size = sum(batch.size for batch in together)
        for start in range(0, size, DOCUMENTS_A_PAGE):
            yield documents.filter(position__range=(start + 1, start + DOCUMENTS_A_PAGE))
            done += min(DOCUMENTS_A_PAGE, size - start)
            if progress:
                progress(done, total)


def work_on(project: Project, documents: Documents) -> dict[int, DocumentWork]:
    """The annotators' work on these documents, by document id."""
    places = documents.values_list("text", "id", "batch", "position")
    work = {pk: DocumentWork(text, {}, id=pk, batch=batch, position=position) for text, pk, batch, position in places}
    sheets = Worksheet.objects.filter(document__in=list(work), purpose=Purpose.LABEL, superseded=False)
    columns = ("document", "user", "state", Cast("annotations", TextField()), REVISION_HASH)
    # Colleagues mostly end with the same annotations, which are then decoded once.
    read = cache(lambda stored: project.scheme.resolved(AnnotationsField.decode(stored)))
    finished = State.FINISHED
    for pk, user, state, stored, revision_hash in sheets.order_by("document", "user").values_list(*columns):
        if state == finished:
            own = work[pk]
            own.add(user, read(stored))
            own.stored.append(stored)
            own.checksum += revision_hash
        elif state in UNFINISHED:
            work[pk].in_progress = True
    for own in work.values():
        own.spell_ids_alike(project.scheme)
    return work


def work_behind(project: Project, documents: Iterable[int]) -> dict[int, DocumentWork]:
    """As `work_on`, for documents given by their ids."""
    return work_on(project, StoredDocument.objects.filter(id__in=list(documents)))
