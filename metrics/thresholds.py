"""The two thresholds that a lead can set: their input and their action."""

from django.db import transaction
from rest_framework import serializers

from annotator import history
from annotator.actions.versions import Versioned
from annotator.models import Project
from metrics.history import ThresholdsChanged
from metrics.models import Thresholds

NAMES = ("agreement", "precision")


def _percent(label: str, help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=100, label=label, help_text=help_text)


class ThresholdsInput(serializers.Serializer):
    agreement = _percent("Agreement (F) above which labelling is reliable", "Moreno et al. (2017) chose 60.")
    precision = _percent("Dictionary precision above which an annotator is trusted", "They chose 80.")


def in_percent(project: Project) -> dict[str, int]:
    return {name: round(100 * getattr(Thresholds.of(project), name)) for name in NAMES}


def versioned(project: Project) -> Versioned:
    """Guards the thresholds against two leads who change them at once."""
    return Versioned(project, "thresholds", lambda: in_percent(project))


@transaction.atomic
def change(project: Project, **percents: float) -> None:
    before = in_percent(project)
    Thresholds.objects.update_or_create(project=project, defaults={name: n / 100 for name, n in percents.items()})
    if (after := in_percent(project)) != before:
        history.record(project, ThresholdsChanged(**after))
