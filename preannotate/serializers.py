"""The input of the actions on dictionaries, rules, terms and the type table."""

from typing import Any

import msgspec
from rest_framework import serializers

from annotator.errors import InputError
from annotator.serializers.fields import BatchNumbers, Choice, Lines
from annotator.text.annotations import TYPES
from preannotate.models import StoredSource
from preannotate.same_names import SameName
from preannotate.sources import HIGHEST, NORMAL, label_given
from preannotate.sources.entries import MAX_TERM_LENGTH
from preannotate.sources.files import rule_file
from preannotate.sources.patterns import MAX_LENGTH
from preannotate.sources.rules import Rule


class LabelName(serializers.CharField):
    """A span label's name, given as that or as its id. `nothing` is what a form says for the empty choice."""

    def __init__(self, nothing: str = "", **options: Any) -> None:
        super().__init__(
            allow_blank=bool(nothing),
            style={"widget": "select"},
            error_messages={"blank": "Choose a label."},
            **options,
        )
        self.nothing = nothing

    @property
    def choices(self) -> dict[str, str]:
        labels = {label.id: label.name for label in self.context["project"].scheme.span_labels}
        if not self.nothing:
            return {"": "Choose a label"} | labels  # so that nobody gets the first one by not looking
        return labels | {"": self.nothing} if self.required else {"": self.nothing} | labels

    def to_internal_value(self, data: Any) -> str:
        try:
            return label_given(super().to_internal_value(data), self.context["project"].scheme).name
        except InputError as error:
            raise serializers.ValidationError(error.cause) from None


class RuleLabel(LabelName):
    """A label of any kind. It stays as it was given, since a name may need the rule's `kind` beside it."""

    @property
    def choices(self) -> dict[str, str]:
        of_kind = self.context["project"].scheme.of_kind
        others = {one.id: f"{one.name} ({one.kind})" for one in (*of_kind["relation"], *of_kind["category"])}
        return {one.id: one.name for one in of_kind["span"]} | others | {"": self.nothing}

    def to_internal_value(self, data: Any) -> str:
        return serializers.CharField.to_internal_value(self, data)


class SourceId(serializers.PrimaryKeyRelatedField):
    default_error_messages = {"does_not_exist": "This project has no source with the id {pk_value}."}

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(min_value=0, max_value=2**31), **options)

    def get_queryset(self) -> Any:
        return StoredSource.objects.filter(project=self.context.get("project"))


class SourceName(serializers.Serializer):
    name = serializers.CharField(max_length=200, label="Name", help_text="Annotators see it beside each suggestion.")


class SourceChanges(serializers.Serializer):
    name = serializers.CharField(max_length=200, required=False)
    priority = serializers.IntegerField(min_value=0, max_value=HIGHEST, required=False)
    enabled = serializers.BooleanField(required=False)


class DictionaryFiles(serializers.Serializer):
    files = serializers.ListField(
        child=serializers.FileField(max_length=250),
        allow_empty=False,
        label="File",
        error_messages={"required": "Choose a file."},
        style={"widget": "files"},
    )
    label = LabelName("The file says which", default="", label="Label of its terms")  # type: ignore[assignment]


def _same_name() -> Choice:
    return Choice(SameName.choices, default=SameName.REFUSE.value, label="If a name is already in use")


class SameNameChoice(serializers.Serializer):
    same_name = _same_name()


class NewDictionary(DictionaryFiles, SameNameChoice):
    name = serializers.CharField(max_length=200, required=False, help_text="By default, the file's name.")
    replaces = SourceId(required=False, help_text="The id of a dictionary to take the place of.")


class NewTerm(serializers.Serializer):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH, label="Term", help_text="Its plural is found too.")
    label = LabelName(label="Label")  # type: ignore[assignment]
    concept = serializers.CharField(
        max_length=200, default="", allow_blank=True, label="Concept id", style={"placeholder": "optional"}
    )


class Muting(serializers.Serializer):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH, label="Word or phrase")
    label = LabelName("Any label", default="", label="Never suggest it as")  # type: ignore[assignment]


class TermSearch(serializers.Serializer):
    q = serializers.CharField(max_length=MAX_TERM_LENGTH, default="", allow_blank=True, help_text="A name or an id.")
    dictionary = SourceId(required=False, allow_null=True)


class ConceptSearch(serializers.Serializer):
    q = serializers.CharField(max_length=MAX_TERM_LENGTH, help_text="A name, its start, or a concept id.")


class TypeRowKey(serializers.Serializer):
    part = Choice(
        [("types", "A type or tree number"), ("concepts", "One concept, by its id"), ("terms", "One term")],
        default="types",
        label="The row is for",
        style={"widget": "radios"},
    )
    key = serializers.CharField(
        max_length=200, label="Which", style={"placeholder": "T047, C04.588, MESH:D009369, cancer"}
    )


class TypeRow(TypeRowKey):
    label = LabelName("No suggestion", label="Label")  # type: ignore[assignment]
    first = serializers.BooleanField(default=False, label="Put it first, so that it wins over other types")


class EarlierTypeTable(serializers.Serializer):
    version = serializers.IntegerField(min_value=0, max_value=2**53)


class WholeTypeTable(serializers.Serializer):
    """Labels are names, and an empty one means no suggestion. Of a concept's types, the first listed decides."""

    types = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    concepts = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    terms = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)


class RuleDraft(serializers.Serializer):
    """Its fields become one argument, `rule`."""

    name = serializers.CharField(max_length=200, default="Draft", allow_blank=True)
    label = RuleLabel("None: keep other suggestions off these words", label="Label")  # type: ignore[assignment]
    kind = Choice(list(TYPES), required=False, help_text="Of the label, if labels of two kinds have its name.")
    syntax = Choice(
        [("regex", "Regular expression"), ("tokens", "spaCy token pattern")],
        default="regex",
        label="Written as",
        style={"widget": "radios"},
    )
    pattern = serializers.CharField(max_length=MAX_LENGTH, label="Pattern", style={"widget": "textarea", "rows": 3})
    definitions = serializers.CharField(
        max_length=2 * MAX_LENGTH,
        default="",
        allow_blank=True,
        label="Word lists and parts",
        help_text="What the pattern names in double braces, as in a rule file. A change here is for this rule alone.",
        style={"widget": "textarea", "rows": 6, "placeholder": '[lists]\nunit = ["mg", "ml"]'},
    )
    ignore_case = serializers.BooleanField(default=False, label="Ignore upper and lower case")
    whole_words = serializers.BooleanField(default=True, label="Whole words only")
    backwards = serializers.BooleanField(
        default=False,
        label="Link from the second span to the first",
        help_text="It counts only where the relation may join the two either way.",
    )
    attributes = Lines(label="Attributes", help_text="One a line, as name = value.", style={"rows": 2})
    sections = Lines(
        label="Only in these sections", help_text="Their numbers, one a line, such as 4.8.", style={"rows": 2}
    )
    priority = serializers.IntegerField(min_value=0, max_value=HIGHEST, default=NORMAL, label="Priority")
    reason = serializers.CharField(
        max_length=200, default="", allow_blank=True, label="Why it is suggested", help_text="Shown to annotators."
    )

    def validate_attributes(self, lines: list[str]) -> dict[str, str]:
        if unclear := [line for line in lines if "=" not in line]:
            raise serializers.ValidationError(f"Write name = value, not “{unclear[0]}”.")
        return {name.strip(): value.strip() for name, _, value in (line.partition("=") for line in lines)}

    def validate_definitions(self, text: str) -> dict[str, Any]:
        try:
            return msgspec.structs.asdict(msgspec.toml.decode(text, type=rule_file.Definitions))
        except (msgspec.DecodeError, RecursionError) as error:
            cause = f'Write a line [lists], and below it lines such as unit = ["mg", "ml"]. {error}'
            raise serializers.ValidationError(cause) from None

    def validate(self, fields: dict[str, Any]) -> dict[str, Rule]:
        fields |= fields.pop("definitions")
        if fields["label"]:
            try:
                label = label_given(fields["label"], self.context["project"].scheme, fields.get("kind"))
            except InputError as error:
                raise serializers.ValidationError({"label": error.cause}) from None
            fields |= {"label": label.name, "kind": label.kind}
        if fields.pop("syntax") == "tokens":
            try:
                fields["tokens"] = msgspec.json.decode(fields.pop("pattern"), type=tuple[dict[str, Any], ...])
            except (msgspec.DecodeError, RecursionError) as error:
                cause = f'Write a JSON list with an object for each token, such as [{{"LOWER": "type"}}]. {error}'
                raise serializers.ValidationError({"pattern": cause}) from None
        return {"rule": msgspec.convert({**fields, "block": not fields["label"]}, Rule)}


class RuleDetails(RuleDraft):
    name = serializers.CharField(max_length=200, label="Name")


def rule_fields(source: StoredSource) -> dict[str, Any]:
    """A stored rule as RuleDetails would take it."""
    rule = source.rule
    assert rule
    label = rule.label_in(source.project.scheme)
    attributes = label.in_todays_words(rule.attributes) if label else rule.attributes
    return {
        **{name: getattr(rule, name) for name in ("ignore_case", "whole_words", "sections", "reason")},
        "name": source.name,
        "priority": source.priority,
        "label": label.name if label and not rule.block else "",
        "kind": rule.kind or "span",
        **({"backwards": rule.backwards} if rule.kind == "relation" else {}),
        "syntax": "tokens" if rule.tokens else "regex",
        "pattern": msgspec.json.format(msgspec.json.encode(rule.tokens), indent=0).decode()
        if rule.tokens
        else rule.pattern,
        "definitions": rule_file.written_definitions(rule),
        "attributes": [f"{name} = {value}" for name, value in attributes.items()],
    }


class RuleFile(serializers.Serializer):
    file = serializers.FileField(max_length=250, label="A rule file (.toml) or spaCy patterns (.jsonl)")
    same_name = _same_name()


class RunAgain(serializers.Serializer):
    batches = BatchNumbers(help_text="Numbers. By default, all.")
