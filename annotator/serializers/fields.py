"""Fields that several serializers share, each of which works in a form and in JSON."""

import re
from bisect import bisect_left, bisect_right
from itertools import compress
from typing import Any, NoReturn

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.errors import InputError
from annotator.models import Batch, Membership, User
from annotator.text.decoding import TITLES, known_encoding


class Choice(serializers.ChoiceField):
    """Its error names the valid choices."""

    def __init__(self, choices: Any, **options: Any) -> None:
        super().__init__(choices, **options)
        self.allow_blank |= "" in self.choices  # or a form's empty choice would count as not sent

    def fail(self, key: str, **details: Any) -> NoReturn:
        if key != "invalid_choice":
            super().fail(key, **details)
        valid = ", ".join(str(choice) for choice in self.choices if choice != "")
        raise serializers.ValidationError(f"“{details['input']}” is not one of: {valid}.", code=key)


def radios(label: str, default: str, *options: tuple[str, str, str]) -> Choice:
    """A choice drawn as radio buttons. Each option is its value, its title and a hint."""
    style = {"widget": "radios", "hints": {value: hint for value, _, hint in options}}
    return Choice([option[:2] for option in options], default=default, label=label, style=style)


def row_id(min_value: int = 1, **options: Any) -> serializers.IntegerField:
    """A number that names a row. Past the limit, JavaScript would round it, and further on a database would fail."""
    return serializers.IntegerField(min_value=min_value, max_value=2**53, **options)


class Encoding(serializers.CharField):
    """A form offers the usual ones. The API takes any of an encoding's names."""

    choices = {"": "Recognise it", **TITLES}

    def __init__(self) -> None:
        super().__init__(
            required=False,
            allow_blank=True,
            max_length=50,
            label="Encoding",
            help_text="Choose one, such as windows-1250, only if letters come out wrong.",
            style={"widget": "select", "open": True},
        )

    def to_internal_value(self, data: Any) -> str:
        try:
            return known_encoding(super().to_internal_value(data))
        except InputError as error:
            raise serializers.ValidationError(error.cause) from None


class Lines(serializers.ListField):
    """A list in JSON, and a text box with one item a line in a form."""

    child: serializers.Field = serializers.CharField(max_length=1000)

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"required": False, "max_length": 500, **options})
        self.style = {"widget": "textarea", **self.style}

    def get_value(self, dictionary: Any) -> Any:
        if not hasattr(dictionary, "getlist"):
            return super().get_value(dictionary)
        if self.field_name not in dictionary:
            return serializers.empty
        return [self.from_line(line.strip()) for line in dictionary[self.field_name].splitlines() if line.strip()]

    def from_line(self, line: str) -> Any:
        return line


class BatchNumbers(serializers.ListField):
    """Numbers of the project's batches, in order. They come as a list, or as people write them: 1, 2, 5-12."""

    child = serializers.IntegerField(min_value=1)
    default_error_messages = {
        "invalid": "Write batch numbers such as 3, or 1, 2, 7, or 5-12.",
        "unknown": "There is no batch {written}.",
    }

    def __init__(self, **options: Any) -> None:
        optional: dict[str, Any] = {"default": list, "label": "Only these batches", "style": {"placeholder": "all"}}
        super().__init__(**(optional if options.get("allow_empty", True) else {}) | options)

    def to_internal_value(self, data: Any) -> list[int]:
        written = " ".join(map(str, data)) if isinstance(data, list) else str(data)
        parts = re.findall(r"[^\s,;]+", re.sub(r" ?[-–] ?", "-", " ".join(written.split())))
        if not parts and not self.allow_empty:
            self.fail("empty")
        known = sorted(Batch.objects.of(self.context["project"]).values_list("number", flat=True)) if parts else []
        chosen = bytearray(len(known))
        for part in parts:
            if not (run := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
                self.fail("invalid")
            first, last = sorted((int(run[1]), int(run[2] or run[1])))
            start, stop = bisect_left(known, first), bisect_right(known, last)
            if start == stop:
                self.fail("unknown", written=part)
            chosen[start:stop] = b"\1" * (stop - start)
        return list(compress(known, chosen))


class Member(serializers.SlugRelatedField):
    """Someone on the project's team who can be given work, by name."""

    queryset = User.objects.none()  # tells the API schema what it names
    default_error_messages = {"does_not_exist": "Nobody on this team who can sign in is called “{value}”."}

    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="username", **options)

    def get_queryset(self) -> QuerySet[User]:
        team = Membership.objects.filter(project=self.context.get("project")).able()
        return User.objects.filter(id__in=team.values("user")).order_by("username")
