"""The input of each action, checked in one place for its page, its API route and its command."""

from collections.abc import Iterator
from typing import Any

from rest_framework import serializers

from annotator.errors import InputError


def checked(input_class: type[serializers.Serializer], given: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Checks a command's options with a serializer, and gives them as the keyword arguments of an action."""
    parsed = input_class(data={name: value for name, value in given.items() if value is not None}, context=context)
    if not parsed.is_valid():
        name, errors = next(iter(parsed.errors.items()))
        raise InputError(" ".join(messages_in(errors)), place=name.replace("_", "-"))
    return parsed.validated_data


def messages_in(errors: Any) -> Iterator[str]:
    """Every message in a serializer's nested errors."""
    if isinstance(errors, dict | list):
        for inner in errors.values() if isinstance(errors, dict) else errors:
            yield from messages_in(inner)
    else:
        yield str(errors)
