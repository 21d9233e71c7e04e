"""Short hashes that are stored beside a result, so that a reader can tell when it no longer holds."""

from zlib import crc32

from django.db.models import Count, F, Sum

from annotator.models import Project, Worksheet


def work_of(project: Project) -> str:
    """A hash that changes when finished work is added, edited, taken back, handed on, deleted or restored."""
    sums = (
        Worksheet.objects.of(project)
        .counted()
        .aggregate(Count("id"), Sum("id"), Sum("revision"), owners=Sum(F("id") % 9973 * F("user")))
    )
    return digest(*(int(value or 0) for value in sums.values()))


def digest(*parts: object) -> str:
    return f"{crc32(repr(parts).encode()):x}"
