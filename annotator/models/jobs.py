"""The table that is the job queue."""

from django.db import models
from django.db.models import OuterRef, Q
from django.utils import timezone

from annotator.db.fields import DataField


class JobState(models.TextChoices):
    QUEUED = "queued", "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Priority(models.IntegerChoices):
    """The lower starts first. The steps between are for the later jobs of a long run."""

    WAITED_FOR = 0  # someone is looking at a spinner
    NORMAL = 3
    BACKGROUND = 6


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=(JobState.QUEUED, JobState.RUNNING))

    def due(self) -> "JobQuerySet":
        """Jobs that a worker may take: waiting ones, and those whose worker has gone quiet."""
        running_twin = Job.objects.filter(kind=OuterRef("kind"), key=OuterRef("key"), state=JobState.RUNNING)
        free = Q(key="") | Q(state=JobState.RUNNING) | ~models.Exists(running_twin)
        return self.active().filter(free, due_at__lte=timezone.now()).order_by("priority", "id")


class Job(models.Model):
    """One piece of background work. Its `kind` names a function that was registered with `jobs.job_kind`."""

    kind = models.CharField(max_length=50)
    key = models.CharField(max_length=100, blank=True)  # jobs of one kind and key queue once and run one at a time
    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="jobs")
    # While a job of a batch is active, the batch's documents that have no suggestions yet are not handed out.
    batch = models.ForeignKey("Batch", models.CASCADE, null=True, related_name="jobs")
    payload = DataField(default=dict)
    priority = models.PositiveSmallIntegerField(default=Priority.NORMAL)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.QUEUED)
    due_at = models.DateTimeField(default=timezone.now)  # when it may start; while it runs, when its lease ends
    lease = models.CharField(max_length=32, blank=True)  # names the run that holds it
    attempts = models.PositiveIntegerField(default=0)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    result = DataField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "id"]), models.Index(fields=["kind", "key", "state"])]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "key"], condition=Q(state="running") & ~Q(key=""), name="one_run_of_a_key"
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)
