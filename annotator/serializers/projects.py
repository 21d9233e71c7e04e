"""What is sent to create a project, and to change its details and guidelines."""

from typing import Any

from django.core.validators import URLValidator
from rest_framework import serializers

from annotator.actions.projects import PRESETS
from annotator.serializers.fields import Choice, Lines
from annotator.text import Label

LANGUAGES = [("en", "English"), ("es", "Spanish")]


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
