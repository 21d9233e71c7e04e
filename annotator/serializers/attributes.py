"""A span label's attributes as they are sent, and what is to become of their values."""

from typing import Any

import msgspec
from rest_framework import serializers

from annotator.serializers.fields import Lines
from annotator.text import attribute_lines
from annotator.text.attribute_settings import stated_in
from annotator.text.renaming import MAX_NAME
from annotator.text.scheme_checks import MAX_VALUE


class LabelAttribute(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME)
    values = serializers.ListField(child=serializers.CharField(max_length=MAX_VALUE), max_length=500, default=list)
    required = serializers.BooleanField(  # type: ignore[assignment]
        required=False, help_text="No document is finished while a span lacks it. If left out, it stays as it is."
    )
    default = serializers.CharField(
        max_length=MAX_VALUE,
        required=False,
        allow_blank=True,
        help_text="The value that a new or suggested span starts with. If left out, it stays as it is.",
    )


class AttributeLines(Lines):
    """In a form, each line also has a row of controls for its settings, once the page has seen that line."""

    child = LabelAttribute()

    def get_value(self, dictionary: Any) -> Any:
        attributes = super().get_value(dictionary)
        for one in attributes if hasattr(dictionary, "getlist") and isinstance(attributes, list) else ():
            one.update(stated_in(dictionary, one["name"]))
        return attributes

    def from_line(self, line: str) -> dict[str, Any]:
        attribute = attribute_lines.from_line(line)
        return {"name": attribute.name, "values": list(attribute.values)}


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
