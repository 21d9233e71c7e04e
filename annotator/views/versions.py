"""What a page shows of a thing's versions: see templates/annotator/parts/changes.html and versions.html."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpRequest
from rest_framework import serializers

from annotator.actions.versions import Content, Versioned
from annotator.text.differences import Difference, differences


class FieldChange(NamedTuple):
    title: str
    differences: list[Difference]


class Earlier(NamedTuple):
    """A version that a person has opened to read, and what it changed in the one before it."""

    kept: Any
    changes: list[FieldChange]


def as_sent(value: Any) -> str:
    """A field's value, alike whether it comes from the database or back from a browser."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
    return text.replace("\r\n", "\n").strip()


def changes(before: Content, after: Content, fields: Mapping[str, serializers.Field]) -> list[FieldChange]:
    """What differs between two versions, field by field, in the form's own words."""

    def in_words(content: Content, name: str) -> str:
        value = content.get(name)
        if isinstance(value, bool) and not hasattr(fields.get(name), "choices"):
            return "yes" if value else "no"
        choices = {str(key): text for key, text in getattr(fields.get(name), "choices", {}).items()}
        return str(choices.get(as_sent(value), as_sent(value)))

    found = [
        FieldChange(
            str(getattr(fields.get(name), "label", None) or (name.replace("_", " ") if name.isidentifier() else name)),
            differences(in_words(before, name), in_words(after, name)),
        )
        for name in {**before, **after}
    ]
    return [change for change in found if change.differences]


def opened(request: HttpRequest, thing: Versioned, fields: Mapping[str, serializers.Field]) -> Earlier | None:
    """The version that the address asks for, with ?earlier=ID."""
    wanted = request.GET.get("earlier", "")
    if not (wanted.isdecimal() and len(wanted) < 16):
        return None
    found = list(thing.history().filter(id__lte=int(wanted))[:2])
    if not found or found[0].id != int(wanted):
        return None
    return Earlier(found[0], changes(found[-1].content, found[0].content, fields))
