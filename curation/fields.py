"""The serializer fields that several features here share."""

from annotator.serializers.fields import Choice


def radios(label: str, default: str, *options: tuple[str, str, str]) -> Choice:
    """A choice drawn as radio buttons. Each option is its value, its title and a hint."""
    style = {"widget": "radios", "hints": {value: hint for value, _, hint in options}}
    return Choice([option[:2] for option in options], default=default, label=label, style=style)
