"""Starts a search for doubts, and tells whether the stored one still holds."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from annotator import history, jobs
from annotator.models import Gold, Job, Project, StoredDocument, User, Worksheet
from annotator.queries.finding import yet_to_label
from curation.corrections.reading import STARTING_RULE, correctable
from curation.digests import digest, work_of
from curation.history import DoubtSearchStarted
from curation.models import DoubtSearch

JOB = "find-doubts"
REST = timedelta(minutes=10)  # between two searches that nobody asked for, since a busy team changes the work all day


class Standing(NamedTuple):
    search: DoubtSearch | None  # None if there is none that this viewer may see
    job: Job | None  # a later one: under way, failed or cancelled


class Scope(NamedTuple):
    """Whose work is searched, or else the gold; and for whom, if the search must leave out what they have to label."""

    project: Project
    person: User | None
    viewer: User | None = None
    withheld: frozenset[int] = frozenset()

    @classmethod
    def for_lead(cls, project: Project, lead: User, person: User | None) -> "Scope":
        """A doubt's reason counts other documents, so hiding the doubts in those of the lead would not be enough."""
        withheld = yet_to_label(project, lead)
        if not correctable(project).filter(id__in=withheld).exists():
            return cls(project, person)
        return cls(project, person, lead, frozenset(withheld))

    @property
    def ids(self) -> dict[str, Any]:
        return {"person_id": getattr(self.person, "id", None), "viewer_id": getattr(self.viewer, "id", None)}

    @property
    def key(self) -> str:
        return " ".join(map(str, (self.project.id, *self.ids.values())))

    def stored(self) -> DoubtSearch | None:
        search = self.project.doubt_searches.filter(**self.ids).first()
        return search if search and self.withheld <= set(search.withheld) else None

    def documents(self) -> QuerySet[StoredDocument]:
        """Those in which there could be doubts."""
        if not self.person:
            return correctable(self.project)
        own = Worksheet.objects.final().filter(user=self.person).values("document")
        return StoredDocument.objects.of(self.project).filter(id__in=own)


def basis_of(project: Project) -> str:
    """A hash that changes with the finished work, the documents that have gold, and merges of labels.

    Corrections leave it alone, or working through the queue would start a search.
    """
    made = Gold.objects.of(project).exclude(rule__choices=STARTING_RULE)
    decided = Count("pk", filter=~Q(origin=Gold.Origin.UNDECIDED))
    sums = made.aggregate(decided=decided, documents=Sum("pk"), rules=Sum("rule"))
    return digest(work_of(project), *(int(value or 0) for value in sums.values()), project.scheme.aliases)


@transaction.atomic
def start_search(project: Project, lead: User, *, of: User | None = None, batches: Sequence[int] = ()) -> Job:
    history.record(project, DoubtSearchStarted(of.username if of else "", list(batches)))
    return _queue(Scope.for_lead(project, lead, of), batches)


def follow(scope: Scope, rest: timedelta = REST) -> Standing:
    """Starts a search if there is none, or it is out of date. One that failed is not started again unasked."""
    job = scope.project.jobs.filter(kind=JOB, key=scope.key).order_by("id").last()  # first, in case it ends meanwhile
    search = scope.stored()
    if job and not (search and job.finished_at and job.finished_at < search.at):
        return Standing(search, job)
    if search is None:
        return Standing(None, _queue(scope, ()) if scope.documents().exists() else None)
    is_due = search.at + rest <= timezone.now()
    if is_due and (search.basis != basis_of(scope.project) or scope.withheld != set(search.withheld)):
        return Standing(search, _queue(scope, search.batches))
    return Standing(search, None)


def keep_fresh(project: Project, person: User | None) -> Job | None:
    """The job that stands between the stored doubts in this person's work and the present, if any does."""
    return follow(Scope(project, person), rest=timedelta()).job


def _queue(scope: Scope, batches: Sequence[int]) -> Job:
    payload = {**scope.ids, "batches": list(batches)}
    job = jobs.enqueue(JOB, scope.project, payload, key=scope.key)
    if job.payload != payload:  # one was waiting, for other batches
        Job.objects.filter(id=job.id).update(payload=payload)
    return job
