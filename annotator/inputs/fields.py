from typing import Any, NoReturn

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.models import User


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


class Member(serializers.SlugRelatedField):
    """Someone on the project's team, by name."""

    queryset = User.objects.none()  # tells the API schema what it names
    default_error_messages = {"does_not_exist": "Nobody on this team is called “{value}”."}

    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="username", **options)

    def get_queryset(self) -> QuerySet[User]:
        team = User.objects.filter(memberships__project=self.context.get("project"), memberships__active=True)
        return team.order_by("username")
