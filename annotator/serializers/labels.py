"""What is sent to add, change, move or merge labels."""

from typing import Any

import msgspec
from rest_framework import serializers

from annotator.serializers.fields import Choice, Lines
from annotator.text import Attribute, attribute_lines
from annotator.text.renaming import MAX_NAME, Renaming
from annotator.text.scheme_checks import COLOURS, MAX_VALUE


class LabelAttribute(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME)
    values = serializers.ListField(child=serializers.CharField(max_length=MAX_VALUE), max_length=500, default=list)


class AttributeLines(Lines):
    child = LabelAttribute()

    def from_line(self, line: str) -> dict[str, Any]:
        attribute = attribute_lines.from_line(line)
        return {"name": attribute.name, "values": list(attribute.values)}


class LabelDetails(serializers.Serializer):
    id = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=MAX_NAME, label="Name")
    short = serializers.CharField(
        max_length=30, required=False, allow_blank=True, label="Short name", help_text="Stands by the span."
    )
    key = serializers.CharField(
        max_length=1, required=False, allow_blank=True, label="Key", help_text="A digit or a letter."
    )
    colour = Choice([("", "any"), *zip(COLOURS, COLOURS, strict=True)], required=False, label="Colour")
    definition = serializers.CharField(
        max_length=5000, required=False, allow_blank=True, label="Definition", style={"widget": "textarea", "rows": 3}
    )
    examples = Lines(label="Examples", help_text="One on each line.")
    attributes = AttributeLines(
        label="Attributes",
        help_text="One on each line. For a list to choose from, add a colon and the values with commas between. "
        'Put "quotes" around a value that holds a comma.',
        style={"placeholder": "severity: mild, moderate, severe\ndose", "rows": 3},
    )
    overlap = Choice(
        [
            ("none", "No: a new span replaces those under it"),
            ("nest", "It may lie inside or around spans whose labels allow that too"),
            ("any", "Yes, in any way"),
        ],
        required=False,
        label="May it share words with another span?",
        style={"widget": "radios"},
    )
    exact_agreement = serializers.BooleanField(
        required=False, label="For the DrugSemantics gold rule, annotators must agree on the exact words and attributes"
    )
    dictionary_check = serializers.BooleanField(
        required=False, label="Check annotators' spans against this label's dictionary"
    )

    def validate_examples(self, examples: list[str]) -> tuple[str, ...]:
        return tuple(examples)

    def validate_attributes(self, attributes: list[dict[str, Any]]) -> tuple[Attribute, ...]:
        return tuple(Attribute(attribute["name"], tuple(attribute.get("values", ()))) for attribute in attributes)


class Renamed(serializers.Serializer):
    attribute = serializers.CharField(trim_whitespace=False, help_text="Its name before this change.")
    value = serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text="To rename only this value of it."
    )
    to = serializers.CharField(
        allow_blank=True, trim_whitespace=False, help_text="The new name. The old one keeps it; none leaves it out."
    )


class Answers(serializers.ListField):
    """A list in JSON, and in a form a choice for each question, whose value is JSON."""

    child = Renamed()

    def get_value(self, dictionary: Any) -> Any:
        if not hasattr(dictionary, "getlist"):
            return super().get_value(dictionary)
        # Answers lapse if the attributes were edited again after the questions were asked.
        current = dictionary.get("asked_about") in (None, dictionary.get("attributes"))
        sent = dictionary.getlist(self.field_name) if current else []
        try:
            return [msgspec.json.decode(answer) for answer in sent]
        except msgspec.DecodeError:
            return sent  # the child names the fault


class LabelChange(LabelDetails):
    renamed = Answers(
        required=False,
        write_only=True,
        max_length=1000,
        help_text="What becomes of spans' values. One name or value that is overwritten in its place needs no entry.",
    )

    def validate_renamed(self, renamed: list[dict[str, str]]) -> list[Renaming]:
        if any(not {"attribute", "to"} <= one.keys() for one in renamed):  # a PATCH requires no field, even in here
            raise serializers.ValidationError("Each entry needs “attribute” and “to”.")
        return [Renaming(**one) for one in renamed]


class Merge(serializers.Serializer):
    into = serializers.CharField(help_text="The id of the label that takes over the spans.")


class Move(serializers.Serializer):
    by = serializers.IntegerField(help_text="How many places down the list; negative for up.")


class SchemeFile(serializers.Serializer):
    file = serializers.FileField(
        label="A file of labels",
        help_text="A list, a spreadsheet, a scheme from another project, or one from brat, Label Studio or doccano.",
    )
