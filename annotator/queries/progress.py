"""How far the work has come, in a few queries for many batches."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Count, Q, QuerySet

from annotator.chunks import chunked
from annotator.models import UNFINISHED, Assignment, Batch, Job, JobState, Purpose, State, StoredDocument, Worksheet
from annotator.queries.finding import with_imported_spans

ASSIGNMENTS_A_READ = 500  # one long read would hold up every save on SQLite


@dataclass
class AssignmentProgress:
    """How many of an assignment's worksheets are in each state."""

    assignment: Assignment
    states: Counter[str]

    @property
    def finished(self) -> int:
        return self.states[State.FINISHED]

    @property
    def skipped(self) -> int:
        return self.states[State.SKIPPED]

    @property
    def left(self) -> int:
        return sum(self.states[state] for state in UNFINISHED)

    @property
    def begun(self) -> bool:
        """A long text may take days, so an opened one counts too."""
        return self.total > self.states[State.WAITING]

    @property
    def total(self) -> int:
        return self.finished + self.skipped + self.left


@dataclass
class BatchProgress:
    """How far a batch's pre-annotation has come, and each person's share of its labelling."""

    batch: Batch
    pre_annotated: int = 0
    has_imported_spans: bool = False  # as suggestions
    jobs: list[Job] = field(default_factory=list)  # those that are not done
    shares: list[AssignmentProgress] = field(default_factory=list)

    @property
    def labelling(self) -> list[AssignmentProgress]:
        """The shares that still count as work to do or work done, in every round."""
        return [share for share in self.shares if share.assignment.purpose == Purpose.LABEL and share.total]

    @property
    def people(self) -> list[str]:
        return sorted({share.assignment.user.username for share in self.labelling})

    @property
    def trainees(self) -> list[str]:
        training = (share for share in self.shares if share.assignment.purpose == Purpose.TRAINING and share.total)
        return sorted({share.assignment.user.username for share in training})

    @property
    def conditions(self) -> list[str]:
        return sorted({share.assignment.get_condition_display() for share in self.labelling})

    @property
    def finished(self) -> int:
        return sum(share.finished for share in self.labelling)

    @property
    def total(self) -> int:
        return sum(share.total for share in self.labelling)

    @property
    def suggesting(self) -> str:
        """The state of its pre-annotation."""
        states = {job.state for job in self.jobs}
        if states & {JobState.RUNNING, JobState.QUEUED}:
            return JobState.RUNNING if JobState.RUNNING in states else JobState.QUEUED
        if JobState.FAILED in states:
            return JobState.FAILED
        return JobState.CANCELLED if states else JobState.DONE

    @property
    def error(self) -> str:
        return next((job.error for job in self.jobs if job.error), "")


def of_assignments(assignments: QuerySet[Assignment]) -> list[AssignmentProgress]:
    ordered = assignments.select_related("user", "batch").order_by("batch__number", "round", "id")
    shares = {assignment.id: AssignmentProgress(assignment, Counter()) for assignment in ordered}
    for ids in chunked(sorted(shares), ASSIGNMENTS_A_READ):
        # With the ids spelled out and no other column named, both databases answer from an index alone.
        sheets = Worksheet.objects.filter(assignment__in=ids)
        for assignment, state, count in sheets.values_list("assignment", "state").annotate(count=Count("*")):
            shares[assignment].states[state] = count
    return list(shares.values())


def of_batches(batches: Iterable[Batch]) -> list[BatchProgress]:
    rows = {batch.id: BatchProgress(batch) for batch in batches}
    ready = StoredDocument.objects.filter(Q(suggestions__isnull=False) | Q(frozen=True), batch__in=list(rows))
    for batch_id, count in ready.values_list("batch").annotate(Count("id")):
        rows[batch_id].pre_annotated = count
    for batch_id in with_imported_spans(list(rows)):
        rows[batch_id].has_imported_spans = True
    latest_done: dict[int | None, Job] = {}
    for job in Job.objects.filter(batch__in=list(rows)).defer("payload").order_by("-id"):
        assert job.batch_id is not None
        if job.state == JobState.DONE:
            latest_done.setdefault(job.batch_id, job)
        elif job.is_active or not _made_up_for(job, latest_done.get(job.batch_id)):
            rows[job.batch_id].jobs.append(job)
    for share in of_assignments(Assignment.objects.filter(batch__in=list(rows))):
        rows[share.assignment.batch_id].shares.append(share)
    return list(rows.values())


def _made_up_for(stopped: Job, done: Job | None) -> bool:
    """Whether the batch has been run again since this job failed or was cancelled."""
    return bool(done and stopped.finished_at and done.created_at > stopped.finished_at)
