"""Checks a scheme, and fills in what its author left open: ids, keys and colours."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle

from annotator.errors import InputError
from annotator.text.label import Label
from annotator.text.renaming import MAX_NAME
from annotator.text.scheme import Scheme

KEYS = "1234567890qwertyuiopasdfghjklzxcvbnm"
COLOURS = (
    *("red", "green", "violet", "orange", "cyan", "pink", "lime", "blue"),
    *("indigo", "yellow", "magenta", "sky", "teal", "olive", "brown", "slate"),
)
MAX_LABELS = 500
MAX_VALUE = 200  # characters, in an attribute's list of values


def completed(labels: Iterable[Label]) -> Scheme:
    """A project's scheme: every label checked, and given an id, a colour and, while they last, a key."""
    labels = [label.replace(name=" ".join(label.name.split()), key=label.key.lower()) for label in labels]
    active = [label for label in labels if not label.merged_into]
    _check(active)
    taken = {(label.keyboard, label.key) for label in active}
    free_keys = {one.keyboard: iter([key for key in KEYS if (one.keyboard, key) not in taken]) for one in active}
    uses = Counter(label.colour for label in labels)
    colours = cycle(sorted(COLOURS, key=lambda colour: uses[colour]))
    # Labels are merged, never dropped, so a place in the list is an id that is never given twice.
    new_ids = (str(number) for number in range(sum(bool(label.id) for label in labels) + 1, len(labels) + 1))
    return Scheme(
        tuple(
            label
            if label.merged_into
            else label.replace(
                id=label.id or next(new_ids),
                key=label.key or next(free_keys[label.keyboard], ""),
                colour=label.colour or next(colours),
            )
            for label in labels
        )
    )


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
            raise InputError(f"There is already a label called “{label.name}”.", field="name")
        names.add((label.kind, label.name.casefold()))
        if label.key and label.key not in set(KEYS):
            raise InputError(f"The key of “{label.name}” must be one digit or one letter from a to z.", field="key")
        if label.key and (other := keys.setdefault((label.keyboard, label.key), label)) is not label:
            raise InputError(f"“{other.name}” and “{label.name}” both have the key {label.key}.", field="key")
        if label.colour and label.colour not in COLOURS:
            raise InputError(f"The colour of “{label.name}” must be one of: {', '.join(COLOURS)}.", field="colour")
        if len({attribute.name for attribute in label.attributes}) < len(label.attributes):
            raise InputError(f"“{label.name}” has two attributes of the same name.", field="attributes")
