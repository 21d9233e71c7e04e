"""Keeps the gold within the overlap rule when labels are merged, or a label's rule is tightened."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotator import jobs
from annotator.actions.finding import numbered_batches
from annotator.actions.gold import REOPENED, lock_documents, reopen_gold
from annotator.models import Gold, Job, Project
from annotator.models.paging import in_pages
from metrics.gold.reading import DOCUMENTS_A_PAGE, priority_for
from metrics.gold.settling import settle

KIND = "recheck-gold"


def after_scheme_change(project: Project, **signal: Any) -> None:
    if _made_here(project).exists():
        jobs.enqueue(KIND, project, key=str(project.id), priority=priority_for(numbered_batches(project, ())))


def run_recheck(job: Job, progress: jobs.Progress) -> None:
    project = job.project
    assert project is not None
    scheme, done, size = project.scheme, 0, _made_here(project).count()
    for page in in_pages(_made_here(project), "spans", "note", size=DOCUMENTS_A_PAGE):
        if clashing := [pk for pk, spans, _ in page if any(scheme.conflicts(scheme.resolved(spans)))]:
            _reopen(project, clashing)
        # If the rule has been loosened again, what the adjudicators decided holds again.
        if reopened := [pk for pk, _, note in page if note == REOPENED]:
            settle(project, reopened, call_consensus=False)
        done += len(page)
        progress(done, size)


def _made_here(project: Project) -> QuerySet[Gold]:
    """Imported gold has no annotators' work behind it to adjudicate, so it stays as it came."""
    return Gold.objects.of(project).exclude(origin=Gold.Origin.IMPORTED)


@transaction.atomic
def _reopen(project: Project, documents: Sequence[int]) -> None:
    """Read again under the lock, since an adjudicator may have just decided anew."""
    lock_documents(documents)
    kept = {}
    for gold in Gold.objects.filter(pk__in=documents):
        spans = project.scheme.resolved(gold.spans)
        if clashing := {span.key for pair in project.scheme.conflicts(spans) for span in pair}:
            kept[gold.pk] = tuple(span for span in spans if span.key not in clashing)
    reopen_gold(project, kept)
