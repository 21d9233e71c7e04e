"""What has been deleted and can still be restored."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotator.models import Batch, Project, Role, Upload, User


def undo_time() -> timedelta:
    """How long after a deletion it can be undone."""
    return timedelta(days=settings.UNDO_DAYS)


def last_moment(deleted: Project | Batch) -> datetime:
    """Until when it can be restored."""
    assert deleted.deleted_at is not None
    return deleted.deleted_at + undo_time()


def deleted_projects(user: User) -> QuerySet[Project]:
    """Those that this person can still restore."""
    deleted = Project.objects.filter(deleted_at__gt=timezone.now() - undo_time()).order_by("-deleted_at")
    led = {"memberships__user": user, "memberships__role": Role.LEAD, "memberships__active": True}
    return deleted if user.is_superuser else deleted.filter(**led)


def deleted_batches(project: Project) -> QuerySet[Batch]:
    """The batches that can still be restored.

    Without those that went when their import was undone, which come back with it.
    """
    deleted = Batch.objects.filter(project=project, deleted_at__gt=timezone.now() - undo_time())
    return deleted.filter(Q(upload__undone_at=None) | ~Q(upload__undone_at=F("deleted_at"))).order_by("number")


def undone_imports(project: Project) -> QuerySet[Upload]:
    """Those that can still be brought back."""
    return project.uploads.filter(undone_at__gt=timezone.now() - undo_time()).defer("preview").order_by("-undone_at")


def restorable_until(upload: Upload) -> datetime | None:
    """For an import that was undone."""
    return upload.undone_at and upload.undone_at + undo_time()


def can_restore(upload: Upload) -> bool:
    """Whether the import was undone, and lately enough to be brought back."""
    until = restorable_until(upload)
    return until is not None and until > timezone.now()
