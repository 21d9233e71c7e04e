"""What a span label's form shows beside its lines of attributes: their settings, and questions about left values."""

from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from annotator.queries.label_use import RenamingQuestion
from annotator.text import Attribute, Label
from annotator.text.attribute_changes import renamings
from annotator.text.attribute_lines import from_line
from annotator.text.attribute_settings import SETTINGS, carried_over, control, stated_in
from annotator.views.forms import Form


class SettingsRow(NamedTuple):
    attribute: Attribute
    controls: list[str]  # the names of those for `required` and `default`
    options: list[dict[str, Any]]  # for the default; none where it is free text


def settings_rows(form: Form, stored: Label) -> list[SettingsRow]:
    """A row for each line that the form has now. A line that had no row yet shows what saving would give it."""
    lines = [line.strip() for line in (form["attributes"].value or "").splitlines() if line.strip()]
    typed = {one.name: one for one in map(from_line, lines) if one.name}
    stated = {name: stated_in(form.values, name) for name in typed}
    unstated = {(name, setting) for name in typed for setting in SETTINGS if form.sent and not stated[name]}
    new = stored.replace(attributes=tuple(structs.replace(one, **stated[name]) for name, one in typed.items()))
    renamed = renamings(stored, new)
    followed = carried_over(stored, new, renamed, unstated)
    # While a value is being retyped, its option goes on sending the saved spelling, which saving can follow.
    sent = (
        carried_over(stored, new, [one for one in renamed if not one.value], unstated) if form.previewing else followed
    )
    return [
        SettingsRow(one, [control(setting, one.name) for setting in SETTINGS], _defaults(one, as_sent.default))
        for one, as_sent in zip(followed, sent, strict=True)
    ]


def _defaults(attribute: Attribute, chosen_as: str) -> list[dict[str, Any]]:
    if not attribute.values:
        return []
    texts = {"": "nothing"} | {value: value for value in attribute.values}
    texts.setdefault(attribute.default, f"{attribute.default} (not in the list)")
    return [
        {"value": chosen_as if chosen else value, "text": text, "chosen": chosen}
        for value, text in texts.items()
        for chosen in [value == attribute.default]
    ]


def answer_options(question: RenamingQuestion) -> list[dict[str, Any]]:
    own = question.proposed.value or question.proposed.attribute
    texts = {to: f"Move them to “{to}”" for to in question.choices}
    texts[own] = f"Keep them as “{own}”" + ("" if own in question.choices else ", in exports only")
    texts[""] = "Leave them out, also of exports"
    return [
        {"value": msgspec.json.encode(one).decode(), "text": text, "chosen": one == question.proposed}
        for to, text in texts.items()
        for one in [structs.replace(question.proposed, to=to)]
    ]
