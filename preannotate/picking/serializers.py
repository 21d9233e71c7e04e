from typing import Any

from rest_framework import serializers

from annotator.serializers.fields import BatchNumbers, Member, radios
from annotator.text import Label
from preannotate.picker import MOST_PICKED, RANDOM_SHARE


class WantedLabel(serializers.CharField):
    """A span label or a category that is in use, by its id or its name."""

    @property
    def choices(self) -> dict[str, str]:
        labels = self.context["project"].scheme.active
        return {"": "Choose a label"} | {label.id: label.name for label in labels if label.kind != "relation"}

    def to_internal_value(self, data: Any) -> Label:  # type: ignore[override]
        scheme, name = self.context["project"].scheme, super().to_internal_value(data)
        label: Label | None = scheme.by_reference.get(name) or scheme.find(name) or scheme.find(name, "category")
        if label is None or label.id not in self.choices:
            raise serializers.ValidationError(f"The project has no span label or category “{name}”.")
        return label

    def run_validators(self, value: Any) -> None:
        """Those of a text do not apply to a label."""


class NextBatch(serializers.Serializer):
    size = serializers.IntegerField(min_value=1, max_value=MOST_PICKED, default=100, label="How many documents")
    strategy = radios(
        "Which",
        "instructive",
        (
            "instructive",
            "The most instructive",
            "Those that the learner is unsure about. It learns most from these.",
        ),
        ("rare", "The likeliest to have a label", "To find more examples of a rare one."),
        ("random", "A random sample", "For a test set, or a corpus that must stand for the whole pool."),
    )
    label = WantedLabel(default="", allow_blank=True, label="The label to look for", style={"widget": "select"})  # type: ignore[assignment]
    random_percent = serializers.IntegerField(
        min_value=5,
        max_value=100,
        default=round(100 * RANDOM_SHARE),
        label="Random share (%)",
        help_text="These are mixed in, and the learner's scores come from them alone.",
    )
    batches = BatchNumbers(label="Only from these batches")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given["strategy"] == "rare" and not given["label"]:
            raise serializers.ValidationError({"label": "Choose the label to look for."})
        given["label"] = given["label"] if given["strategy"] == "rare" else None
        given["random_share"] = given.pop("random_percent") / 100
        return given


class Refilling(NextBatch):
    people = Member(many=True, allow_empty=False)
    per_document = serializers.IntegerField(min_value=1, default=1, label="People who label each document")


class NextBatchForm(Refilling):
    """On the page, ticking people turns one batch into refilling."""

    people = Member(
        many=True,
        default=list,
        label="Keep these people supplied",
        help_text="Whenever one of them is nearly done, another batch is chosen and given to them. "
        "Tick nobody to get one batch, and assign it yourself.",
    )
