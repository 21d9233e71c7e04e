"""The input of the actions on rules."""

from typing import Any

import msgspec
from rest_framework import serializers

from annotator.errors import InputError
from annotator.serializers.fields import Choice, Lines
from annotator.text.annotations import TYPES
from preannotate.actions.trials import refuse_if_it_fails
from preannotate.serializers import LabelName, same_name_field
from preannotate.sources import HIGHEST, NORMAL, label_given
from preannotate.sources.files import rule_file
from preannotate.sources.patterns import MAX_LENGTH
from preannotate.sources.rules import Rule


class RuleLabel(LabelName):
    """A label of any kind. It stays as it was given, since a name may need the rule's `kind` beside it."""

    @property
    def choices(self) -> dict[str, str]:
        of_kind = self.context["project"].scheme.of_kind
        others = {one.id: f"{one.name} ({one.kind})" for one in (*of_kind["relation"], *of_kind["category"])}
        return {one.id: one.name for one in of_kind["span"]} | others | {"": self.nothing}

    def to_internal_value(self, data: Any) -> str:
        return serializers.CharField.to_internal_value(self, data)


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

    def validate(self, fields: dict[str, Any]) -> dict[str, Rule]:
        """The trial takes a second, so it is made here, and not under the lock that saving holds."""
        given = super().validate(fields)
        try:
            refuse_if_it_fails(self.context["project"], given["rule"])
        except InputError as error:
            raise serializers.ValidationError({error.field or "pattern": str(error)}) from None
        return given


class RuleFile(serializers.Serializer):
    file = serializers.FileField(max_length=250, label="A rule file (.toml) or spaCy patterns (.jsonl)")
    same_name = same_name_field()
