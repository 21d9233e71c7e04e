"""Checks a scheme, and fills in what its author left open: ids, keys and colours."""

from collections import Counter
from collections.abc import Iterable
from itertools import count, cycle

from msgspec import structs

from annotator.errors import InputError
from annotator.text.annotations import TYPES
from annotator.text.label import OWN_FIELDS, Attribute, Group, Label, label_key
from annotator.text.relation_ends import tied
from annotator.text.renaming import MAX_NAME
from annotator.text.scheme import Scheme

KEYS = "1234567890qwertyuiopasdfghjklzxcvbnm"
COLOURS = (
    *("red", "green", "violet", "orange", "cyan", "pink", "lime", "blue"),
    *("indigo", "yellow", "magenta", "sky", "teal", "olive", "brown", "slate"),
)
MAX_LABELS = 500
MAX_VALUE = 200  # characters, in an attribute's list of values
NOUNS = {"span": "label", "relation": "relation", "category": "category"}  # what leads call a label of each kind
_PLAIN = Label("")


def completed(labels: Iterable[Label]) -> Scheme:
    """A project's scheme: every label checked, and given an id, a colour and, while they last, a key."""
    labels = tidied(labels)
    # Labels are merged, never dropped, so a place in the list is an id that is never given twice.
    new_ids = map(str, count(sum(bool(label.id) for label in labels) + 1))
    labels = _with_keys_and_colours([label if label.id else label.replace(id=next(new_ids)) for label in labels])
    scheme = Scheme(tuple(labels))
    return Scheme(tuple(tied(label, scheme) if label.kind == "relation" else label for label in labels))


def tidied(labels: Iterable[Label]) -> list[Label]:
    """The labels, checked and evenly spelled. Only `completed` asks whether the ends of relations exist."""
    labels = _in_their_groups([_tidy(label) for label in labels])
    _check([label for label in labels if not label.merged_into])
    return labels


def _tidy(label: Label) -> Label:
    return label.replace(
        name=" ".join(label.name.split()),
        key=label.key.lower(),
        vocabularies=tuple(dict.fromkeys(label.vocabularies)),
        attributes=tuple(map(_with_listed_default, label.attributes)),
        group=structs.replace(label.group, name=" ".join(label.group.name.split())),
    )


def _with_listed_default(attribute: Attribute) -> Attribute:
    if not attribute.default or attribute.admits(attribute.default):
        return attribute
    return structs.replace(attribute, default=attribute.value_today(attribute.default))


def _in_their_groups(labels: list[Label]) -> list[Label]:
    """Gives each group one spelling and one setting. A new category that only names its group takes the group's."""
    categories = [label for label in labels if label.kind == "category" and not label.merged_into]
    stating = [label for label in categories if label.id or label.group != Group(label.group.name)]
    groups = {label_key(label.group.name): label.group for label in reversed([*stating, *categories])}
    for label in stating:
        if structs.replace(label.group, name=(group := groups[label_key(label.group.name)]).name) != group:
            cause = f"The group “{group.name}” is “{group.setting}”, so it cannot be “{label.group.setting}”"
            raise InputError(f"{cause} for “{label.name}”. A group is changed as a whole.", field="group")
    return [
        label.replace(group=groups.get(label_key(label.group.name), label.group)) if label.kind == "category" else label
        for label in labels
    ]


def _with_keys_and_colours(labels: list[Label]) -> list[Label]:
    """Span labels choose first, since theirs are the keys that are pressed most."""
    active = [label for label in labels if not label.merged_into]
    taken = {(label.keyboard, label.key) for label in active}
    keyboards = {label.keyboard for label in active}
    free_keys = {one: iter([key for key in KEYS if (one, key) not in taken]) for one in keyboards}
    uses = Counter(label.colour for label in labels)
    colours = cycle(sorted(COLOURS, key=lambda colour: uses[colour]))
    filled = {
        label.id: label.replace(
            key=label.key or next(free_keys[label.keyboard], ""), colour=label.colour or next(colours)
        )
        for kind in TYPES
        for label in active
        if label.kind == kind
    }
    return [filled.get(label.id, label) for label in labels]


def _check(labels: list[Label]) -> None:
    if len(labels) > MAX_LABELS:
        raise InputError(f"A scheme holds at most {MAX_LABELS} labels; this one has {len(labels)}.")
    names: set[tuple[str, str]] = set()
    keys: dict[tuple[str, str], Label] = {}
    for label in labels:
        if not 0 < len(label.name) <= MAX_NAME:
            cause = f"A label's name needs 1 to {MAX_NAME} characters, and “{label.name[:40]}” has {len(label.name)}."
            raise InputError(cause, field="name")
        if (label.kind, label.name.casefold()) in names:
            advice = " Categories need different names, also in different groups." if label.kind == "category" else ""
            raise InputError(f"There is already a {NOUNS[label.kind]} called “{label.name}”.{advice}", field="name")
        names.add((label.kind, label.name.casefold()))
        if label.key and label.key not in set(KEYS):
            raise InputError(f"The key of “{label.name}” must be one digit or one letter from a to z.", field="key")
        if label.key and (other := keys.setdefault((label.keyboard, label.key), label)) is not label:
            raise InputError(f"“{other.name}” and “{label.name}” both have the key {label.key}.", field="key")
        if label.colour and label.colour not in COLOURS:
            raise InputError(f"The colour of “{label.name}” must be one of: {', '.join(COLOURS)}.", field="colour")
        _check_fields(label)
        _check_attributes(label)
        _check_group(label.group)


def _check_fields(label: Label) -> None:
    for kind, fields in OWN_FIELDS.items():
        for name in fields if kind != label.kind else ():
            if getattr(label, name) != getattr(_PLAIN, name):
                raise InputError(
                    f"“{label.name}” is for a {label.kind}, and “{name}” is only for a {kind}.", field=name
                )


def _check_attributes(label: Label) -> None:
    if len({attribute.name for attribute in label.attributes}) < len(label.attributes):
        raise InputError(f"“{label.name}” has two attributes of the same name.", field="attributes")
    for one in label.attributes:
        if one.default and not one.admits(one.default):
            cause = f"The default of “{one.name}” is “{one.default[:MAX_VALUE]}”, which is not among its values."
            raise InputError(f"{cause} Choose another default, or none.", field="attributes")
        if not one.values and len(one.default) > MAX_VALUE:
            raise InputError(
                f"The default of “{one.name}” may have {MAX_VALUE} characters at most.", field="attributes"
            )


def _check_group(group: Group) -> None:
    if len(group.name) > MAX_NAME:
        raise InputError(f"A group's name may have {MAX_NAME} characters at most.", field="group")
    if not group.name and group != Group():
        raise InputError("A group that takes one category only, or is required, needs a name.", field="group")
