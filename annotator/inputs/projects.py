import re
from typing import Any

from django.core.validators import URLValidator
from rest_framework import serializers

from annotator.actions.projects import PRESETS
from annotator.inputs.fields import Choice, Lines
from annotator.text import Attribute, Label
from annotator.text.scheme_checks import COLOURS, MAX_NAME, MAX_VALUE

LANGUAGES = [("en", "English"), ("es", "Spanish")]
_QUOTED = r'"(?:[^"]|"")*"'
_ATTRIBUTE = re.compile(rf"({_QUOTED}(?=\s*(?::|$))|[^:]*)\s*:?(.*)")
_VALUE = re.compile(rf"\s*({_QUOTED}(?=\s*(?:,|$))|[^,]+)")


class NewProject(serializers.Serializer):
    name = serializers.CharField(
        max_length=200,
        default="",
        allow_blank=True,
        label="Name",
        style={"placeholder": "the preset's name, if left empty"},
    )
    slug = serializers.SlugField(max_length=60, default="", allow_blank=True, style={"widget": "hidden"})
    preset = Choice([], default="", allow_blank=True, label="Start from")
    labels = Lines(label="Your own labels", help_text="One on each line. You can also add them, or load a file, later.")
    language = Choice([("", "Not stated"), *LANGUAGES], default="", allow_blank=True, label="Language of the texts")
    as_published = serializers.BooleanField(
        default=False,
        label="Run the preset's study again, as published",
        help_text="Only the paper's own rules: suggestions do not learn, and no documents are held back as controls.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        preset: Any = self.fields["preset"]
        preset.choices = [*((name, start.title) for name, start in PRESETS.items()), ("", "Labels of my own")]
        preset.style = {"widget": "radios", "hints": {name: start.description for name, start in PRESETS.items()}}

    def validate_labels(self, names: list[str]) -> list[Label]:
        return [Label(name) for name in names]


class LookupLink(serializers.Serializer):
    name = serializers.CharField(max_length=40, error_messages={"blank": "Write a name before each address."})
    url = serializers.CharField(max_length=1000)

    def validate_url(self, url: str) -> str:
        if "{}" not in url:
            raise serializers.ValidationError(f"Put {{}} in “{url}” where the phrase should go.")
        URLValidator(["http", "https"], message=f"“{url}” is not a web address.")(url.replace("{}", "phrase"))
        return url


class LookupLines(Lines):
    child = LookupLink()

    def from_line(self, line: str) -> dict[str, str]:
        name, _, url = line.rpartition(" ")
        return {"name": name, "url": url}


class ProjectDetails(serializers.Serializer):
    name = serializers.CharField(max_length=200, label="Name")
    language = Choice(LANGUAGES, label="Language of the texts")
    lookups = LookupLines(
        label="Look-up links",
        help_text="One on each line: a name, then an address with {} where the selected phrase goes. "
        "Annotators get a button for each, and their time there counts as checking time.",
        style={"placeholder": "PubMed https://pubmed.ncbi.nlm.nih.gov/?term={}"},
    )


class NewGuidelines(serializers.Serializer):
    text = serializers.CharField(
        max_length=200_000,
        allow_blank=True,
        label="Guidelines",
        help_text="In Markdown: # starts a heading, - a list item, and **two stars** make bold. "
        "Annotators are shown what has changed since they last read them.",
        style={"widget": "textarea", "rows": 26},
    )


class LabelAttribute(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME)
    values = serializers.ListField(child=serializers.CharField(max_length=MAX_VALUE), max_length=500, default=list)


class AttributeLines(Lines):
    child = LabelAttribute()

    def from_line(self, line: str) -> dict[str, Any]:
        name, values = _ATTRIBUTE.findall(line)[0]
        return {"name": _unquoted(name), "values": [_unquoted(one) for one in _VALUE.findall(values) if one.strip()]}

    @staticmethod
    def line_of(attribute: Attribute) -> str:
        name, values = _quoted(attribute.name, ":"), ", ".join(_quoted(value, ",") for value in attribute.values)
        return f"{name}: {values}" if values else name


def _quoted(text: str, separator: str) -> str:
    return '"' + text.replace('"', '""') + '"' if separator in text or text.startswith('"') else text


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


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


class Merge(serializers.Serializer):
    into = serializers.CharField(help_text="The id of the label that takes over the spans.")


class Move(serializers.Serializer):
    by = serializers.IntegerField(help_text="How many places down the list; negative for up.")


class SchemeFile(serializers.Serializer):
    file = serializers.FileField(
        label="A file of labels",
        help_text="A list, a spreadsheet, a scheme from another project, or one from brat, Label Studio or doccano.",
    )
