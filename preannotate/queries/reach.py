"""Which documents a change of the suggestions reaches first, and which it no longer reaches."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from annotator.models import Assignment, Condition, Project, Purpose, State, StoredDocument, Worksheet
from annotator.models.work import UNFINISHED
from annotator.text.prefetching import PREFETCHED
from preannotate.learner.replay import AHEAD

NEXT = AHEAD + 1  # of a batch that is begun, from which a browser takes one at a time
FIRST = PREFETCHED["list"]["ahead"] + 1  # the most that it takes at once, when it opens a batch
MOST_SWEPT = 100  # assignments


def already_sent(project: Project) -> int:
    """How many documents someone has yet to finish with suggestions that froze when a browser fetched them."""
    assignments = Assignment.objects.of(project).filter(purpose=Purpose.LABEL, round=1)
    unfinished = Worksheet.objects.filter(assignment__in=assignments, state__in=UNFINISHED, document__frozen=True)
    return unfinished.filter(condition=Condition.ASSISTED).values("document").distinct().count()


def upcoming(project: Project, further: int) -> list[StoredDocument]:
    """The next few of the `waiting_documents`."""
    documents = {one for own in waiting_documents(project, further, NEXT) for one in own}
    return list(StoredDocument.objects.filter(id__in=documents).order_by("id"))


def waiting_documents(project: Project, further: int, depth: int) -> Iterator[list[int]]:
    """The next unfrozen documents of what each person has begun, of their next assignment, and of `further` others.

    It gives `depth` of each, but never fewer than a browser takes when it opens a batch.
    """
    own = Worksheet.objects.filter(assignment=OuterRef("pk"))
    assignments = (
        Assignment.objects.of(project)
        .filter(Exists(own.filter(state=State.WAITING)), purpose=Purpose.LABEL, round=1)
        .annotate(begun=Exists(own.filter(state__in=(State.OPEN, State.FINISHED))))
        .order_by("batch__number", "id")
    )
    rows = list(assignments.values_list("id", "user", "begun"))
    not_begun = [(user, assignment) for assignment, user, begun in rows if not begun]
    started = {assignment for assignment, _, begun in rows if begun}
    chosen = started | set(dict(reversed(not_begun)).values())
    for assignment in chosen.union(assignment for _, assignment in not_begun[:further]):
        waiting = Worksheet.objects.filter(assignment=assignment, state=State.WAITING, document__frozen=False)
        most = depth if assignment in started else max(depth, FIRST)
        yield list(waiting.order_by("position").values_list("document", flat=True)[:most])
