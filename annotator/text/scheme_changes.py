"""A scheme's labels after a renaming, a merge or the undoing of one. `scheme_checks.completed` makes them a scheme."""

from collections.abc import Sequence

from annotator.text.attribute_changes import joined, with_former_words
from annotator.text.label import Attribute, Label
from annotator.text.renaming import CONCEPT, Renaming, aside
from annotator.text.scheme import Scheme


def changed(scheme: Scheme, old: Label, new: Label, renamed: Sequence[Renaming]) -> list[Label]:
    """The labels with `new` in the place of `old`. If its spans' values read otherwise, it gets a new id."""
    if new.name != old.name:
        new = new.replace(former_names=(*old.former_names, old.name))
    new = new.replace(attributes=with_former_words(old, new, renamed))
    # Taking a key from another label swaps the two keys: otherwise no key could move once all are in use.
    others = {label.id: label.replace(key=old.key) for label in scheme.active if label.key == new.key != ""}
    returning = _with_values_back(scheme, old, new, renamed)
    aliases = []
    if renamed or returning:
        new = new.replace(id=str(len(scheme.labels) + 1))
        aliases = [Label(old.name, old.id, merged_into=new.id, outdated=True, renamings=tuple(renamed))]
    replacements = others | returning | {old.id: new}
    return [*(replacements.get(label.id, label) for label in scheme.labels), *aliases]


def _with_values_back(scheme: Scheme, old: Label, new: Label, renamed: Sequence[Renaming]) -> dict[str, Label]:
    """Listing again an attribute or a value that was left out brings its values back: the aliases that this changes."""
    taken = {(one.attribute, one.to) if one.value else (one.to, "") for one in renamed}
    added = _words(new) - _words(old) - taken
    aliases = {}
    for alias in reversed(scheme.labels):
        if alias.outdated and scheme.latest(alias.id) is old:
            kept = tuple(one for one in alias.renamings if one.to or (one.attribute, one.value) not in added)
            if kept != alias.renamings:
                aliases[alias.id] = alias.replace(renamings=kept)
            # Further back than a renaming, the same name meant something else.
            moved = {one.attribute for one in kept if not one.value} | {one.to for one in kept if not one.value}
            added -= {word for word in added if word[0] in moved}
            added -= {(one.attribute, value) for one in alias.renamings for value in (one.value, one.to)}
    return aliases


def _words(label: Label) -> set[tuple[str, str]]:
    return {(attribute.name, value) for attribute in label.attributes for value in ("", *attribute.values)}


def merged(scheme: Scheme, label: Label, target: Label, more: Sequence[Attribute] = ()) -> list[Label]:
    """The labels with `label` merged into the target, which gains its attributes and `more`."""
    grown = target.replace(attributes=joined(target.attributes, (*label.attributes, *more)))
    others = [grown if other is target else other for other in scheme.labels if other is not label]
    return [*others, label.replace(merged_into=target.id, other_had=target.attributes)]


def unmerged(scheme: Scheme, label: Label) -> list[Label]:
    """The labels with a merged one in use again. It loses its key if another has taken that."""
    key = "" if any(other.key == label.key for other in scheme.active) else label.key
    back = label.replace(merged_into="", other_had=None, key=key, merges_undone=label.merges_undone + 1)
    return [*(other for other in scheme.labels if other is not label), back]


def without_gains(target: Label, label: Label) -> Label:
    """The target as it was before the label was merged into it, unless its attributes were changed since."""
    if label.other_had is None:
        return target
    asides = {aside(name, label.name) for name in (CONCEPT, *(one.name for one in label.attributes))}
    rest = tuple(one for one in target.attributes if one.name not in asides)
    return target.replace(attributes=label.other_had) if rest == joined(label.other_had, label.attributes) else target
