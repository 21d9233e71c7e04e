"""Whether an attribute is required, and its default: how both outlast a change to the label's attributes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import structs

from annotator.text.label import Attribute, Label
from annotator.text.renaming import Renaming

SETTINGS = ("required", "default")
Unstated = Collection[tuple[str, str]]  # the name of an attribute, and a setting that a change does not mention


def carried_over(old: Label, new: Label, renamed: Sequence[Renaming], unstated: Unstated) -> tuple[Attribute, ...]:
    """The new attributes. Each keeps its unstated settings, under any name, and a default follows its value."""
    to = {(one.attribute, one.value): one.to for one in renamed}
    sources = {
        to.get((one.name, ""), one.name): one
        for one in sorted(old.attributes, key=lambda one: (one.name, "") not in to)
    }
    attributes = []
    for after in new.attributes:
        if before := sources.get(after.name):
            kept = {setting: getattr(before, setting) for setting in SETTINGS if (after.name, setting) in unstated}
            after = structs.replace(after, **kept)
            if after.default and (after.default == before.default or not after.admits(after.default)):
                after = structs.replace(after, default=to.get((before.name, after.default), after.default))
        attributes.append(after)
    return tuple(attributes)


def control(setting: str, attribute: str) -> str:
    """What a setting of an attribute is called in the label's form, and in its versions."""
    return f"{setting.capitalize()}: {attribute}"


def stated_in(form: Mapping[str, Any], attribute: str) -> dict[str, Any]:
    """An attribute's settings among a form's values. None, if the form has no controls for it."""
    required, default = (form.get(control(setting, attribute)) for setting in SETTINGS)
    if required is None and default is None:
        return {}
    return {"required": required in (True, "true"), "default": default or ""}
