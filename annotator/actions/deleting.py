"""Deleting hides a project or a batch. It can be restored until housekeeping removes it, UNDO_DAYS later."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator import jobs, signals
from annotator.actions import history
from annotator.errors import InputError
from annotator.models import Batch, Job, JobState, Project, Role, StoredDocument, User
from annotator.models.paging import in_pages


def undo_time() -> timedelta:
    return timedelta(days=settings.UNDO_DAYS)


def last_moment(deleted: Project | Batch) -> datetime:
    assert deleted.deleted_at is not None
    return deleted.deleted_at + undo_time()


def deleted_projects(user: User) -> QuerySet[Project]:
    """Those that this person can still restore."""
    deleted = Project.objects.filter(deleted_at__gt=timezone.now() - undo_time()).order_by("-deleted_at")
    led = {"memberships__user": user, "memberships__role": Role.LEAD, "memberships__active": True}
    return deleted if user.is_superuser else deleted.filter(**led)


def deleted_batches(project: Project) -> QuerySet[Batch]:
    return Batch.objects.filter(project=project, deleted_at__gt=timezone.now() - undo_time()).order_by("number")


@transaction.atomic
def delete_project(project: Project) -> None:
    project.deleted_at = timezone.now()
    project.save(update_fields=["deleted_at"])
    jobs.cancel(project.jobs.all())


@transaction.atomic
def restore_project(project: Project, user: User) -> None:
    _resume(project.jobs.exclude(batch__deleted_at__isnull=False), project.deleted_at)
    project.deleted_at = None
    project.save(update_fields=["deleted_at"])
    history.record(user, project, "Restored the project")


@transaction.atomic
def delete_batches(project: Project, *, batches: list[Batch]) -> None:
    project.lock()
    Batch.objects.filter(id__in=[batch.id for batch in batches]).update(visible=False, deleted_at=timezone.now())
    jobs.cancel(project.jobs.filter(batch__in=batches))


@transaction.atomic
def restore_batch(batch: Batch) -> None:
    project = batch.project
    project.lock()
    in_view = dict(Batch.objects.of(project).values_list("id", "number"))
    for page in in_pages(batch.documents.all(), "name", size=500):
        for name, other in StoredDocument.objects.filter(name__in=[n for _, n in page]).values_list("name", "batch"):
            if other in in_view and other != batch.id:
                raise InputError(
                    f"{batch} cannot come back while batch {in_view[other]} is there: both have a document “{name}”."
                )
    _resume(batch.jobs.all(), batch.deleted_at)
    batch.visible, batch.deleted_at = True, None
    batch.save(update_fields=["visible", "deleted_at"])
    signals.worksheets_imported.send(Batch, project=project, batches=[batch])  # to be counted and learned from again


def _resume(own: QuerySet[Job], deleted_at: datetime | None) -> None:
    jobs.retry(own.filter(state=JobState.CANCELLED, finished_at__gte=deleted_at or timezone.now()))
