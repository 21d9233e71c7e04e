"""What is sent to add, change, move or merge labels."""

from typing import Any

import msgspec
from rest_framework import serializers

from annotator.serializers.attributes import Answers, AttributeLines
from annotator.serializers.category_groups import CategoryGroup
from annotator.serializers.fields import Choice, Lines
from annotator.text import Attribute
from annotator.text.annotations import TYPES
from annotator.text.attribute_settings import SETTINGS
from annotator.text.renaming import MAX_NAME, Renaming
from annotator.text.scheme_checks import COLOURS, MAX_LABELS


class _Details(serializers.Serializer):
    """What labels of all kinds have."""

    id = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=MAX_NAME, label="Name")
    short = serializers.CharField(
        max_length=30, required=False, allow_blank=True, label="Short name", help_text="Shown where room is short."
    )
    key = serializers.CharField(
        max_length=1, required=False, allow_blank=True, label="Key", help_text="A digit or a letter."
    )
    colour = Choice([("", "any"), *zip(COLOURS, COLOURS, strict=True)], required=False, label="Colour")
    definition = serializers.CharField(
        max_length=5000, required=False, allow_blank=True, label="Definition", style={"widget": "textarea", "rows": 3}
    )
    examples = Lines(label="Examples", help_text="One on each line.")

    def validate_examples(self, examples: list[str]) -> tuple[str, ...]:
        return tuple(examples)


class Names(serializers.ListField):
    """A list of names in JSON, and in a form a tick box for each of its `choices`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=MAX_LABELS, style={"widget": "checkboxes"}, **options)

    def get_value(self, dictionary: Any) -> Any:
        whole_form = hasattr(dictionary, "getlist") and not self.root.partial
        return dictionary.getlist(self.field_name) if whole_form else super().get_value(dictionary)

    def to_internal_value(self, data: Any) -> Any:
        return tuple(super().to_internal_value(data))


class SpanDetails(_Details):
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
    vocabularies = Names(
        child=serializers.CharField(max_length=250),
        label="Vocabularies",
        help_text="Shipped ones by name, such as mesh-diseases, and the project's own as dictionary:NAME.",
    )
    concept_ids = Choice(
        [
            ("", "No"),
            ("optional", "Yes, where annotators find one"),
            ("required", "Yes, and they are required"),
        ],
        required=False,
        label="Do its spans get concept ids?",
        style={
            "widget": "radios",
            "hints": {
                "": "Its vocabularies are then only searched. Adding one with ids changes this to yes.",
                "required": "A document cannot be finished until each span has an id, or “there is none”.",
            },
        },
    )

    def validate_attributes(self, attributes: list[dict[str, Any]]) -> tuple[Attribute, ...]:
        if any("name" not in one for one in attributes):  # a PATCH requires no field, even in here
            raise serializers.ValidationError("Each attribute needs a name.")
        self.unstated = [(one["name"], setting) for one in attributes for setting in SETTINGS if setting not in one]
        return tuple(msgspec.convert(one, Attribute) for one in attributes)


class SpanLabelNames(Names):
    child = serializers.CharField(max_length=MAX_NAME)

    @property
    def choices(self) -> dict[str, str]:
        return {label.name: label.name for label in self.context["project"].scheme.span_labels}

    def as_choice(self, name: str) -> str:
        """An earlier version of the relation may have a former name."""
        label = self.context["project"].scheme.find(name)
        return label.name if label else name


class Switch(serializers.BooleanField):
    """Left out of a form, it is not given, and does not count as off."""

    default_empty_html: Any = serializers.empty


class RelationDetails(_Details):
    name = serializers.CharField(max_length=MAX_NAME, label="Name", style={"placeholder": "Has dose"})
    directed = Switch(
        required=False,
        label="It has a direction",
        help_text="“Treats” has one: the drug treats the disease. “Interacts with” has none.",
    )
    between = Choice(
        [("spans", "Two spans"), ("concepts", "Two concepts of the document")],
        required=False,
        label="What does it join?",
        style={
            "widget": "radios",
            "hints": {
                "spans": "Such as a drug and the dose that stands beside it.",
                "concepts": "Said once, however often each is named. Their spans need concept ids.",
            },
        },
    )
    heads = SpanLabelNames(label="From", help_text="With none chosen, any label will do.")
    tails = SpanLabelNames(label="To", help_text="With none chosen, any label will do.")


class CategoryDetails(_Details):
    group = CategoryGroup(required=False, label="Group", style={"widget": "select", "open": True})


class LabelDetails(CategoryDetails, RelationDetails, SpanDetails):
    kind = Choice(
        list(TYPES), required=False, help_text="What it is a label of: a span, unless given. It never changes."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("kind", "span") != "span" and "dictionary_check" not in self.initial_data:
            attrs.pop("dictionary_check", None)  # in a form's encoding, a tick box that is not sent reads as off
        # Here a group without settings is meant so. In a file or an import, it only names the group.
        for group in self.context["project"].scheme.groups if attrs.get("group") and not self.partial else ():
            if group.name == attrs["group"].name and group != attrs["group"]:
                cause = f"The group “{group.name}” is “{group.setting}”. A group is changed as a whole."
                raise serializers.ValidationError({"group": [cause]})
        return super().validate(attrs)


class SpanChange(SpanDetails):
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

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs | {"unstated": self.unstated} if "attributes" in attrs else attrs


class LabelChange(LabelDetails, SpanChange):
    pass


class Merge(serializers.Serializer):
    into = serializers.CharField(help_text="The id of the label that takes over the annotations.")


class Move(serializers.Serializer):
    by = serializers.IntegerField(help_text="How many places down among its kind; negative for up.")


class SchemeFile(serializers.Serializer):
    file = serializers.FileField(
        label="A file of labels",
        help_text="A list, a spreadsheet, a scheme from another project, or one from brat, Label Studio or doccano.",
    )
