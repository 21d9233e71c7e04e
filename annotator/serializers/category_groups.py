"""What is sent to make or change a group of categories, or to put a category in one."""

from typing import Any

from msgspec import structs
from rest_framework import serializers

from annotator.serializers.fields import Lines
from annotator.text import Group
from annotator.text.label import label_key
from annotator.text.renaming import MAX_NAME


class OneOrAny(serializers.BooleanField):
    choices = {"true": "One of them", "false": "Any of them"}


class GroupSettings(serializers.Serializer):
    name = serializers.CharField(
        max_length=MAX_NAME,
        allow_blank=True,
        label="Name of the group",
        help_text="The question that its categories answer about a whole document, such as Relevance.",
    )
    one_of = OneOrAny(
        required=False,
        label="How many can a document have?",
        style={
            "widget": "radios",
            "hints": {"true": "Choosing one replaces the other.", "false": "Each is ticked on its own."},
        },
    )
    required = serializers.BooleanField(  # type: ignore[assignment]
        required=False,
        label="Required",
        help_text="A document cannot be finished without one. "
        "Finished work stays finished, but gold made from it needs an adjudicator where it has none.",
    )


class GroupDetails(GroupSettings):
    categories = Lines(
        label="Categories to add",
        help_text="One on each line, such as Relevant and Not relevant. One that has no group yet moves into this one.",
    )


class CategoryGroup(GroupSettings):
    """A category's group. Settings that are left out are those that the group of that name has."""

    def get_value(self, dictionary: Any) -> Any:
        if hasattr(dictionary, "getlist") and self.field_name in dictionary:
            return dictionary[self.field_name]
        return super().get_value(dictionary)

    def to_internal_value(self, data: Any) -> Any:
        given = super().to_internal_value({"name": data} if isinstance(data, str) else data)
        if "name" not in given:  # a PATCH requires no field, even in here
            raise serializers.ValidationError({"name": ["Name the group."]})
        known = {label_key(name): group for name, group in self._groups.items()}
        if group := known.get(label_key(given["name"])):
            return structs.replace(group, **given | {"name": group.name})
        return Group(**given)

    @property
    def _groups(self) -> dict[str, Group]:
        return {group.name: group for group in self.context["project"].scheme.groups}

    @property
    def choices(self) -> dict[str, str]:
        return {name: f"{name} ({group.setting})" for name, group in self._groups.items()} | {"": "No group"}
