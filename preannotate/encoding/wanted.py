"""Which documents should have vectors: a window that moves with the work, so that storage stays bounded."""

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.db.models.functions import Length

from annotator.chunks import chunked
from annotator.models import Assignment, Project, Purpose, State, StoredDocument, Worksheet
from preannotate.models.learning import DocumentVectors, TrainingExample
from preannotate.queries.reach import MOST_SWEPT, waiting_documents


class Limit(NamedTuple):
    documents: int
    characters: int


AHEAD, LEARNED = Limit(2_000, 1_000_000), Limit(3_000, 2_000_000)
STORED = Limit(AHEAD.documents + LEARNED.documents, AHEAD.characters + LEARNED.characters)
LONGEST_TEXT = 100_000  # characters
# Of each assignment. The job starts when a near document lacks vectors and then goes far, so the model loads seldom.
NEAR, FAR = 20, 200

Sizes = dict[int, int]  # characters, by the document's id


class Wanted(NamedTuple):
    """In the order in which they are computed."""

    near: Sizes
    learned: Sizes
    further: Sizes

    @property
    def all(self) -> Sizes:
        return self.near | self.learned | self.further


def wanted(project: Project) -> Wanted:
    soon = near(project)
    has_example = Exists(TrainingExample.objects.filter(document=OuterRef("pk")))
    unseen = StoredDocument.objects.of(project).filter(~has_example, frozen=False).order_by("id")
    others = unseen.values_list("id", flat=True)[: AHEAD.documents]
    ahead = within(project, AHEAD, [*soon, *_next_of_everyone(project, MOST_SWEPT, FAR), *others])
    further = {document: size for document, size in ahead.items() if document not in soon}
    return Wanted(soon, within(project, LEARNED, latest_examples(project, LEARNED.documents)), further)


def near(project: Project) -> Sizes:
    """The documents that are open, and so will soon be learned, and those that people are about to get."""
    assignments = Assignment.objects.of(project).filter(purpose=Purpose.LABEL, round=1)
    opened = Worksheet.objects.filter(assignment__in=assignments, state=State.OPEN).order_by("-id")
    documents = opened.values_list("document", flat=True)[: AHEAD.documents // 4]
    return within(project, AHEAD, [*_next_of_everyone(project, 0, NEAR), *documents])


def latest_examples(project: Project, count: int) -> list[int]:
    """The ids of their documents, newest first."""
    examples = TrainingExample.objects.filter(project=project, spans__isnull=False).order_by("-id")
    return list(examples.values_list("document", flat=True)[:count])


def within(project: Project, limit: Limit, documents: Iterable[int]) -> Sizes:
    """The first of these documents that fit. Those that are too long, or whose batch is deleted, are passed over."""
    found, room = {}, limit.characters
    for document, size in islice(_measured(project, dict.fromkeys(documents)), limit.documents):
        if (room := room - size) < 0:
            break
        found[document] = size
    return found


def stored(project: Project, revision: str) -> list[int]:
    """The ids of the documents that have this encoder's vectors, newest first."""
    rows = DocumentVectors.objects.filter(project=project, revision=revision).order_by("-id")
    return list(rows.values_list("document", flat=True))


def _next_of_everyone(project: Project, further: int, depth: int) -> list[int]:
    """Every assignment's first document, then every one's second, and so on."""
    return [one for row in zip_longest(*waiting_documents(project, further, depth)) for one in row if one]


def _measured(project: Project, documents: Iterable[int]) -> Iterator[tuple[int, int]]:
    for some in chunked(documents, 500):
        sizes = dict(StoredDocument.objects.of(project).filter(id__in=some).values_list("id", Length("text")))
        yield from ((one, sizes[one]) for one in some if 0 < sizes.get(one, 0) <= LONGEST_TEXT)
