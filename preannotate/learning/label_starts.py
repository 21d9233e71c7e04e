"""Which labels existed when a piece of work was finished."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db.models import Max

from annotator.models import Gold, Project, Worksheet
from preannotate.models.learning import LabelStart


def note_new_labels(project: Project, **_: Any) -> None:
    """Dated by the last finished work, not the clock, so that an import's labels precede the work that it brings."""
    noted = set(LabelStart.objects.filter(project=project).values_list("label", flat=True))
    if new := [label.id for label in project.scheme.labels if label.id not in noted]:
        moments = (
            Worksheet.objects.of(project).counted().aggregate(last=Max("finished_at"))["last"],
            Gold.objects.of(project).aggregate(last=Max("updated_at"))["last"],
        )
        after = max(filter(None, moments), default=None)
        LabelStart.objects.bulk_create(LabelStart(project=project, label=label, after=after) for label in new)


def labels_by_moment(project: Project) -> Callable[[datetime], set[str]]:
    """For a moment, the ids that the span labels which existed then have today."""
    starts = dict(LabelStart.objects.filter(project=project, after__isnull=False).values_list("label", "after"))
    today = project.scheme.by_reference
    labels = [(starts.get(own), label.id) for own, label in today.items() if label.kind == "span"]
    return lambda moment: {label for after, label in labels if after is None or after < moment}
