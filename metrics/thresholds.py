"""What a lead can set about the figures, which is two thresholds and the unit of agreement: input and action."""

from django.db import transaction
from rest_framework import serializers

from annotator import history
from annotator.actions.versions import Versioned
from annotator.models import Project
from metrics.counts import marking
from metrics.history import ComparisonChanged, ThresholdsChanged
from metrics.models import Thresholds

NAMES = ("agreement", "precision")


def _percent(label: str, help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=100, label=label, help_text=help_text)


class ThresholdsInput(serializers.Serializer):
    agreement = _percent("Agreement (F) above which labelling is reliable", "Moreno et al. (2017) chose 60.")
    precision = _percent("Dictionary precision above which an annotator is trusted", "They chose 80.")
    by_sentence = serializers.BooleanField(
        default=False,
        label="Compare long texts sentence by sentence",
        help_text="For texts that people label whole, such as SPCs. Agreement then leaves out an SPC's headings, page "
        "headers and footers. Nobody's work changes, and you can switch back.",
    )


def in_percent(project: Project) -> dict[str, int]:
    return {name: round(100 * getattr(Thresholds.of(project), name)) for name in NAMES}


def current(project: Project) -> dict[str, int]:
    """As ThresholdsInput has them."""
    return {**in_percent(project), "by_sentence": Thresholds.of(project).by_sentence}


def versioned(project: Project) -> Versioned:
    """Guards the thresholds against two leads who change them at once."""
    return Versioned(project, "thresholds", lambda: current(project))


@transaction.atomic
def change(project: Project, by_sentence: bool | None = None, **percents: float) -> None:
    if by_sentence not in (None, Thresholds.of(project).by_sentence):
        Thresholds.objects.update_or_create(project=project, defaults={"by_sentence": by_sentence})
        history.record(project, ComparisonChanged(bool(by_sentence)))
        marking.queue(project)  # the stored counts know their unit, so none has to be marked
    before = in_percent(project)
    Thresholds.objects.update_or_create(project=project, defaults={name: n / 100 for name, n in percents.items()})
    if (after := in_percent(project)) != before:
        history.record(project, ThresholdsChanged(**after))
