"""Finds the secret links that still work."""

from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Link
from annotator.models.people import digest_of
from annotator.queries.people import admins


def usable_links() -> QuerySet[Link]:
    return Link.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now(), project__deleted_at=None)


def find_link(secret: str) -> Link | None:
    return still_meant(usable_links().select_related("project", "user").filter(digest=digest_of(secret)).first())


def still_meant(link: Link | None) -> Link | None:
    """The link, unless it is for the first admin and there is one by now. Every start makes such a link."""
    return None if link and link.kind == Link.Kind.FIRST_ADMIN and has_admin() else link


def has_admin() -> bool:
    return admins().exists()
