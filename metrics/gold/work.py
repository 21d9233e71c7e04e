"""Reads the annotators' finished work, a few hundred documents at a time."""

from collections.abc import Iterable, Iterator

from annotator.models import UNFINISHED, Batch, Project, Purpose, State, Worksheet
from annotator.models.paging import in_pages
from metrics.measures.gold.votes import Labelled

DOCUMENTS_A_READ = 400


class DocumentWork(Labelled):
    """Each annotator's latest finished round, by their id. There may be none."""

    id: int
    position: int
    conditions: dict[int, str]
    in_progress: bool = False  # someone has yet to finish it


def pages_of_work(project: Project, batches: Iterable[Batch]) -> Iterator[list[DocumentWork]]:
    for batch in batches:
        for page in in_pages(batch.documents.all(), "position", "text", size=DOCUMENTS_A_READ):
            yield list(work_on(project, page).values())


def work_on(project: Project, documents: Iterable[tuple[int, int, str]]) -> dict[int, DocumentWork]:
    """`documents` holds each one's id, position and text."""
    work = {pk: DocumentWork(text, {}, pk, position, {}) for pk, position, text in documents}
    sheets = Worksheet.objects.filter(document__in=list(work), purpose=Purpose.LABEL, superseded=False).order_by("user")
    for pk, user, state, condition, spans in sheets.values_list("document", "user", "state", "condition", "spans"):
        if state == State.FINISHED:
            work[pk].spans[user], work[pk].conditions[user] = project.scheme.resolved(spans), condition
        elif state in UNFINISHED:
            work[pk].in_progress = True
    return work


def work_behind(project: Project, worksheets: Iterable[Worksheet]) -> dict[int, DocumentWork]:
    return work_on(project, [(sheet.document_id, sheet.position, sheet.document.text) for sheet in worksheets])
