"""What is sent to assign batches, to reassign work, and to start another round."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers

from annotator.actions.assigning import ALTERNATE, default_plan
from annotator.models import Batch, Condition, Purpose
from annotator.queries.finding import numbered_batches
from annotator.serializers.fields import BatchNumbers, Choice, Member


def note_field(label: str) -> serializers.CharField:
    style = {"widget": "textarea", "rows": 2}
    return serializers.CharField(max_length=5000, default="", allow_blank=True, label=label, style=style)


class NewAssignments(serializers.Serializer):
    batches = BatchNumbers(
        allow_empty=False,
        error_messages=dict.fromkeys(("required", "empty"), "Tick at least one batch."),
    )
    people = Member(
        many=True, allow_empty=False, label="Who works on them", error_messages={"empty": "Tick at least one person."}
    )
    per_document = serializers.IntegerField(
        min_value=1,
        default=1,
        allow_null=True,
        label="Each document is labelled by",
        help_text="Agreement needs two people or more. In the API, null means everyone, as it is by default in "
        "training.",
    )
    condition = Choice(
        [
            (Condition.ASSISTED.value, "Assisted: with suggestions"),
            (Condition.SCRATCH.value, "From scratch"),
            (ALTERNATE, "Study: each person alternates, batch by batch"),
        ],
        required=False,
        label="How they label",
        style={"widget": "radios"},
    )
    control_percent = serializers.FloatField(
        min_value=0,
        max_value=50,
        required=False,
        label="Control share: documents without suggestions (%)",
        help_text="They are drawn at random. Comparing them with the rest shows how much time suggestions save.",
    )
    control_hides_imported = serializers.BooleanField(
        default=False,
        label="Study: also hide annotations that came in a file",
        help_text="Otherwise a batch with such annotations has no control share. Hidden ones reach the corpus only if "
        "someone marks them again.",
    )
    split_batches = serializers.BooleanField(
        default=False, label="Share each batch out document by document", help_text="Otherwise batches stay whole."
    )
    purpose = Choice(
        [
            (Purpose.LABEL.value, "Labelling"),
            (Purpose.TRAINING.value, "Training: everyone you tick sees the gold after each document"),
            (Purpose.QUALITY.value, "Study: the gold, spoiled at random, as suggestions"),
        ],
        default=Purpose.LABEL.value,
        label="Kind of work",
        help_text="Training and this study need batches with gold, and stay out of the corpus and its figures.",
    )
    quality_percent = serializers.FloatField(
        min_value=0, max_value=100, default=100, label="Gold annotations left intact (%)"
    )
    note = note_field("A note for the annotators")

    def validate_batches(self, numbers: list[int]) -> list[Batch]:
        return numbered_batches(self.context["project"], numbers)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        batches = given.pop("batches")
        people = list(dict.fromkeys(given.pop("people")))
        if given["purpose"] == Purpose.TRAINING and "per_document" not in self.initial_data:
            given["per_document"] = None  # or only the first newcomer would get the batch
        if "control_percent" in given:
            given["control_share"] = given.pop("control_percent") / 100
        given["quality"] = given.pop("quality_percent") / 100
        return {"batches": batches, "people": people, "plan": replace(default_plan(self.context["project"]), **given)}


class Reassignment(serializers.Serializer):
    to = Member(many=True, default=list, help_text="Nobody takes the work back.")


class NewRound(serializers.Serializer):
    note = note_field("What should they look at this time?")
